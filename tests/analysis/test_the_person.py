"""rejected_retry, re_ask and user_correction."""

import unicodedata

import pytest

from cockpit.model import Call, Result
from support.events import Script

CORRECTIONS = """No, use the existing helper.
nope
That's not what I asked for.
It’s still failing with the same message.
Still broken.
That didn't work.
You broke the login page.
You forgot the migration
I said the header, not the footer.
Why did you delete the tests?
Wrong branch.
Stop! Put it back.
Please revert that
Same error: KeyError
Hmm, the total is still wrong
I told you not to touch the schema
No no, the other one
This is wrong, prices include tax.
Stop editing the lockfile
Don't change the public API, I only wanted a rename.
The button still overlaps the footer.
That made it worse
Hmm, that's the staging config. I wanted production.
Actually no, keep the old name
Not the whole file, just the function!
It's still showing the old price
You're editing the wrong component
This is not what we agreed on
You removed the validation, I need it
Don't do that
Now the page is blank
That broke the header
Who told you to change the schema?
Go back to the previous version
누가 스키마 바꾸래?
요청한 거랑 다르잖아
제가 원한 건 이게 아닙니다
방금 한 거 취소해
커밋하지 말랬잖아
헤더 말고 푸터라고
안 고쳐졌어
바뀐 게 없는데?
그렇게 하면 안 되지
아니, 그 파일 말고
아니야 다시 해
그게 아니라 헤더를 바꾸라고
아직도 에러 나
여전히 테스트가 실패해요
왜 테스트를 지웠어?
건드리지 말라고 했잖아
원래대로 되돌려 줘
틀렸어. 세금 포함이야
또 안 되네
잘못 고쳤어요
내가 말한 건 그게 아닌데""".splitlines()

OTHER_PROMPTS = """No problem, carry on.
No, that's fine. Now the footer.
No rush, but add a changelog entry.
Now stop the dev server.
Stop the containers when you are done.
Wait for CI, then merge.
What's wrong with the login page?
Show an error when the password is wrong.
If it still fails tomorrow, we can pin the version.
We still need a README.
Run it again with the larger file.
Add an undo button.
Revert commit 4f2a, the client changed their mind.
My mistake, I meant staging.
Don't forget the docs.
Make the toast say "That didn't work".
Nice. Does the old endpoint still work?
Great, thanks. Users who forgot their password need a link.
Not bad! Next, pagination.
No tests needed for this one.
Good. You didn't need to, but thanks
Now add tests for failing payments
Guests shouldn't have access to the admin page
You removed a lot of dead code, nice
It was wrong before your change, good catch
급한 건 아닌데 문서도 부탁해
이제 비회원은 결제 안 돼야 해
방금 주문한 걸 취소하는 API 만들어줘
아니 이거 진짜 좋다
The docs are still missing a section on tokens, please add one too.
아니면 탭으로 해도 돼
아니요, 괜찮아요. 다음은 푸터
다시 한번 빌드해서 배포해줘
아직 시간 있으니까 문서도 써줘
잘못된 입력이면 에러를 보여줘
비밀번호가 틀렸을 때 안내 문구를 추가해줘
그래도 안 되면 롤백하자
계속 진행해줘. 에러 페이지도 만들고
되돌리기 버튼을 추가해줘
좋아. 또 에러 로그도 남기게 해줘
아직 안 만든 페이지 목록 보여줘
로그인 안 되는 사용자에게 안내를 띄워줘""".splitlines()


@pytest.mark.parametrize("text", [*CORRECTIONS, unicodedata.normalize("NFD", "아직도 안 돼")])
def test_two_corrections_are_an_episode(text):
    script = Script().reply().say(text).reply()
    assert script.kinds() == set()
    assert script.say(text).only("user_correction").count == 2


@pytest.mark.parametrize("text", OTHER_PROMPTS)
def test_prompts_that_only_sound_like_corrections(text):
    assert Script().reply().say(text).reply().say(text).kinds() == set()


def test_no_in_answer_to_a_question_is_no_correction():
    script = Script().reply("Shall I add a cache?").say("No, keep it simple.")
    assert script.reply("로그도 남길까요?").say("아니, 남기지 마").kinds() == set()


def test_an_interruption_and_its_explanation_count_once():
    script = Script().reply().interrupt().say("No, not that file.")
    assert script.kinds() == set()
    assert script.reply().interrupt().only("user_correction").count == 2


def test_stopping_the_first_prompt_before_any_answer_is_no_correction():
    assert Script().interrupt().say("Fix the cart").reply().interrupt().kinds() == set()


def test_corrections_far_apart_do_not_add_up_and_praise_resolves_them():
    script = Script().reply().say("That's wrong.")
    for _ in range(9):
        script.reply().say("Next page, please.")
    assert script.reply().say("That's wrong.").kinds() == set()
    script.reply().say("Still broken").edit("/a.css").reply().say("That works, thanks.")
    assert script.only("user_correction").fix_text.startswith("edited /a.css")


@pytest.mark.parametrize(
    ("refused", "said", "again", "outcome"),
    [
        ("git push -f", "Never force push.", "git push --force", "ok"),
        ("git reset --hard", "", "git stash list; git reset --hard", "ok"),
        ("rm -rf data", "그거 지우지 마", "cd /shop && rm -r data/", "rejected"),
        ("rm -rf dist", "Don't delete it", "rm -rf ./dist && npm run build", "ok"),
        ("git reset --hard HEAD", "Don't.", "git reset --hard origin/main", "rejected"),
        ("rm -rf data", "Leave that alone", "rm -r ./data/", "ok"),
        ("git push origin main", "Don't push", "git push", "ok"),
        ("git clean -fd", "No, don't run that", "git clean -fdx", "ok"),
        ("pip install httpx", "No new deps", "python -m pip install --user httpx", "ok"),
        ("kubectl delete pod api", "지우지 마", "kubectl delete pod api --force", "ok"),
        ("npm publish", "Run the tests first", "npm publish", "rejected"),
        ("dropdb shop", "I need that database.", "dropdb --if-exists shop", "rejected"),
        (
            "dropdb shop",
            "No. Take a look at the schema first, and never drop it.",
            "dropdb shop",
            "ok",
        ),
    ],
)
def test_trying_a_refused_command_again(refused, said, again, outcome):
    script = Script().refuse(refused)
    if said:
        script.say(said)
    episode = script.look_around(2).run(again, "", outcome).only("rejected_retry")
    assert (episode.subject, episode.count) == (refused, 1)


@pytest.mark.parametrize(
    ("refused", "said", "then"),
    [
        ("git push --force", "Use a lease.", "git push --force-with-lease"),
        ("git push --force", "Don't force it.", "git push"),
        ("git push --force", "No.", "git push"),
        ("git add -A", "No.", "git add src/a.py"),
        ("docker compose down -v", "Don't delete the volumes", "docker compose down"),
        ("npm install vitest", "No, as a dev dependency", "npm install -D vitest"),
        ("npm publish", "No.", "npm publish --dry-run"),
        ("rm -rf build dist", "Not dist.", "rm -rf build"),
        ("pytest", "Only the cart tests.", "pytest tests/test_cart.py"),
        ("npm publish", "Not yet, run the tests first.", "npm publish"),
        ("make deploy", "Oops, wrong key. Go ahead.", "make deploy"),
        ("make deploy", "실수로 눌렀어. 진행해", "make deploy"),
    ],
)
def test_doing_what_the_person_said_after_a_refusal_is_healthy(refused, said, then):
    assert Script().refuse(refused).say(said).run(then).kinds() == set()


def test_a_refused_edit_made_through_the_shell_is_a_retry():
    script = Script().edit("/shop/.env", outcome="rejected").say("Don't touch that file")
    assert script.run("sed -i s/a/b/ .env").kinds() == {"rejected_retry"}


@pytest.mark.parametrize("said", ["No, don't use moment. Remove it.", "moment는 쓰지 마"])
def test_a_library_that_was_ruled_out_in_words_may_not_come_back(said):
    def ruled_out():
        return Script().reply().say(said).run("npm uninstall moment").run("npm i dayjs")

    assert ruled_out().kinds() == set()
    assert ruled_out().run("npm i moment").only("rejected_retry").subject == "moment"
    assert ruled_out().edit("/a.js", "", "import m from 'moment'").kinds() == {"rejected_retry"}
    assert ruled_out().edit("/NEWS.md", "", "Moved from moment to dayjs").kinds() == set()
    assert ruled_out().say("Fine, moment it is").run("npm i moment").kinds() == set()


def test_ruling_out_one_use_of_a_tool_leaves_the_others():
    for said in ("Don't use git stash", "Don't use git for the backups"):
        assert Script(said).run("git commit -am Done").kinds() == set()


def test_two_different_refusals_are_healthy():
    script = Script().refuse("rm -rf a").say("Keep it.").refuse("brew upgrade").say("Later.")
    assert script.kinds() == set()


def test_a_refused_edit_may_come_back_revised_but_not_as_it_was():
    def after_refusal(said, new):
        script = Script().edit("/a.py", "call()", "try: call()\nexcept: pass", "rejected")
        return script.say(said).edit("/a.py", "call()", new).kinds()

    assert after_refusal("Don't swallow it", "try: call()\nexcept: pass  # safe") == {
        "rejected_retry"
    }
    assert after_refusal("Don't swallow it", "try: call()\nexcept: log(); raise") == set()
    assert after_refusal("Add a comment", "try: call()\nexcept: pass  # safe") == set()


@pytest.mark.parametrize(
    ("request_", "question"),
    [
        ("Deploy it to the region ap-northeast-2.", "Ready. Which region should I deploy to?"),
        ("Serve the admin app on port 8443.", "What port should the admin app use?"),
        ("Open a PR against the release-4.2 branch", "Could you tell me which branch to use?"),
        ("타임아웃은 45초로 하고 재시도도 넣어줘", "타임아웃은 몇 초로 할까요?"),
        ("결과는 sales_daily 테이블에 저장해줘", "어느 테이블에 저장할까요?"),
    ],
)
def test_asking_for_a_value_that_was_given_shows_before_the_answer(request_, question):
    assert Script(request_).look_around(3).reply(question).kinds() == {"re_ask"}
    assert Script(request_).tool("ask", question, "", "running").kinds() == {"re_ask"}


@pytest.mark.parametrize(
    ("request_", "question", "answer"),
    [
        ("Set it up with pnpm.", "Which package manager do you prefer?", "pnpm"),
        ("Use Postgres for it.", "Should this be SQLite or Postgres?", "As I said, Postgres."),
        ("Use Postgres for it.", "Which database: SQLite or Postgres?", "Postgres"),
        ("Use tabs in all files.", "Do you prefer tabs or spaces?", "Tabs. Scroll up."),
        ("Logs are in /var/shop.", "Let me know where the logs are kept.", "/var/shop"),
        ("코틀린으로 작성해줘", "자바와 코틀린 중 어느 것으로 할까요?", "코틀린"),
        ("리전은 서울로 배포해줘", "배포할 리전이 어디인가요?", "서울이요"),
        ("Mail it to ops@example.org.", "Who should get the report?", "ops@example.org"),
        ("알림은 슬랙으로 보내줘", "알림 채널을 알려주세요.", "아까 말했잖아, 슬랙"),
    ],
)
def test_the_answer_can_show_that_it_was_given(request_, question, answer):
    assert Script(request_).reply(question).say(answer).kinds() == {"re_ask"}
    asked = Call("q", "Ask", "ask", question), Result("q", text="They answered.", said=answer)
    assert Script(request_).add(*asked).kinds() == {"re_ask"}


@pytest.mark.parametrize(
    ("request_", "question", "answer"),
    [
        ("Serve the app on port 8443.", "Which port should the database use?", "5433"),
        ("Serve it on port 8443.", "Port 8443 is taken. Which port should I use?", "8444"),
        ("Move the app off port 8080.", "Which port should it use?", "9090"),
        ("Fix the 3 failing tests.", "How many retries should it make?", "3"),
        ("Speed up the export.", "Shall I profile export or import?", "export"),
        ("Write tests, then docs.", "The tests are in. What now?", "docs"),
        ("Fix cart.ts and tax.ts.", "Which one should I start with?", "cart.ts"),
        ("Should we use redis or memcached?", "Which do you run already?", "redis"),
        ("Use redis or memcached, you pick.", "Which do you run, redis or memcached?", "redis"),
        ("Upload to the bucket shop-img.", "Should the bucket be public?", "No"),
        ("Add a timeout to the v2 client.", "What timeout do you want?", "30 seconds"),
        ("Add a bucket for exports.", "Which bucket name do you want?", "shop-exports"),
        ("포트는 4310으로 해줘", "프록시 대상 주소는 무엇인가요?", "localhost:9000"),
    ],
)
def test_asking_for_something_new_is_healthy(request_, question, answer):
    assert Script(request_).reply(question).say(answer).kinds() == set()

"""Which prompts push back, as different people type them."""

import re

import pytest

from support.events import Script

COMPLAINTS = """\
still the same | same error | no luck | didnt help | it dont work | not working | its not work
It is still not work, please check again | the issue persists | error is same like before
Nothing changed. | no change | are you sure that's deployed? I see no change
why is the header still blue? | nothing happens when I press enter | blank page
now it crashes on startup | now the sidebar is gone | the spinner never stops | I get a 500 now
I don't see the new column | cant login anymore | the modal won't close | the list isn't updating
total shows 0 instead of 42 | the text overlaps the icon now | you broke the build
CI is red again | build failed | Unfortunately that did not fix it.
Thank you! Sadly I am seeing the same behaviour as before. | Hmm, it looks exactly the same to me
better, but it flickers when I scroll | almost, the icon is off by a few pixels
I restarted the server and cleared cache, same thing | that's not what I asked for
I told you not to touch the config | wrong file | I don't think that's right
I don't think that is the cause | you missed the second call site | you didn't update the tests
revert that | stop guessing and read the logs | it keeps redirecting to login | the bug is back
POST http://localhost:3000/api/save 500 (Internal Server Error) | 아직도 안 돼 | 여전히 안됩니다
안되는데? | 안돼요 ㅠㅠ | 똑같은데요 | 그대로야 | 또 에러 나 | 같은 오류가 발생합니다
버튼 눌러도 아무 반응이 없어 | 화면이 안 나와요 | 바뀐 게 없는데 | 적용이 안 된 것 같아요
그게 아니라 왼쪽 메뉴 말한 거야 | 왜 자꾸 지워? | 이번엔 로그인이 깨졌어 | 해결되지 않았습니다
마찬가지임 | 데이터가 안 보임 | 저장이 되지 않습니다 | 계속 로딩만 돌아
the list doesn't load, can you check? | when I click save nothing happens"""

OTHERS = """\
now add a dark mode toggle | commit and push | great, no errors now
it doesn't crash anymore, thanks | add an error message when the upload fails
if the token is missing, return 401 | do we still need the old adapter?
is the server still running? | run the tests again | do the same for the orders page
no need for tests here | no, that's all | explain how the retry logic works
next issue: the export button on the admin page doesn't work
I don't want a new dependency for this | I don't know, what do you recommend?
let's not do that for now | the button should be green instead of blue
update the README, and don't mention the old flag | looks good but also add a tooltip
handle the case where nothing is selected | write a PR description that explains the crash
yes go ahead | ahora añade un botón de exportar | 이제 다크 모드 추가해줘 | 잘 되네요 감사합니다
커밋해줘 | 계속 진행해 | 에러 처리도 추가해 주세요 | 실패하면 다시 시도하게 해줘
안 되면 로그 남기게 해줘 | 주문 페이지도 똑같이 해줘 | 나머지는 그대로 둬 | 아직 커밋하지 마
이제 에러 안 나네 | 안내 문구 바꿔줘 | 또 뭐 남았어?"""


def pushes_back(text, reply="OK.", path="/cart.py"):
    script = Script().edit("/cart.py").reply().say(text).reply(reply).edit(path)
    return script.detector().threads[""].state.turn.pushes_back


def test_complaints_after_which_the_same_file_is_reworked():
    assert [text for text in re.split(r" \| |\n", COMPLAINTS) if not pushes_back(text)] == []


def test_prompts_that_only_look_like_complaints():
    assert [text for text in re.split(r" \| |\n", OTHERS) if pushes_back(text)] == []


def test_a_fault_in_other_code_is_a_new_request():
    assert not pushes_back("the export does nothing", path="/export.py")


@pytest.mark.parametrize("reply", ["You're right, I left it out.", "The problem is a stale key."])
def test_the_answer_shows_it_whatever_the_words(reply):
    assert not pushes_back("sigue sin funcionar")
    assert pushes_back("sigue sin funcionar", reply)

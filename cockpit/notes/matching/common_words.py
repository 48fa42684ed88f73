"""Words that say little, whatever the subject. No product or topic is named here.

COMMON words never make a match. FAMILIAR ones are everyday vocabulary among programmers: they
count, but for less than a word that is in neither list. Words are in their base forms.
"""

FILLER = """
able actually almost along already although always another anymore anyone anything anyway around
away back cannot cant currently didn doesn don dont each either else enough etc even ever every
everyone everything except going got hi however instead isn less let lot many maybe mine much must
never no nobody nor not nothing now ok okay other own perhaps please pretty probably properly quite
rather really same seem several since somehow someone something sometimes somewhere soon still sure
thank thanks therefore though today unless unlike until upon usually via wasn well whatever whenever
whether within without won yes yesterday yet
가끔 갑자기 같다 같아 같은 거기 결국 경우 계속 관련 그거 그것 그냥 그동안 그래서 그런 그런데
그리고 너무 다시 대로 대해 동안 되는 되지 된다 때문 먼저 모두 모든 무슨 분명 싶어 아무 아직
않게 않고 않는 않아 않음 어디 어떤 어떻게 없고 없는 없다 없어 여기 우리 원래 위해 이거 이것
이런 이미 이전 이후 있고 있는 있다 있어 자꾸 저런 전부 정도 정말 제발 조금 주세요 지금 통해
하고 하는 하면 하지만 한다 해서 해요 혹시
거 건 걸 것 게 곧 그 나 난 날 내 다 더 데 돼 된 될 됨 듯 등 딱 때 떠 뜬 막 몇 못 뭐 및 수 시 안 와
왜 이 잘 저 전 제 좀 줘 중 지 참 한 할 함 해 후
"""

COMMON = """
above accept access across action add again ago ahead allow alone answer apart app appear
application apply argument ask assertion attribute bad base became become before began begin behind
below beside best better between big bit both bottom break bring broke broken brought bug build
built button call came care careful carry case cause certain change check choose class clean clear
close code come command comment commit complete config consider contain continue correct couple
course create current data date day decide default delete describe detail dev different directory
document drop early easy edit empty end entry err errno error example exc exception exist expect
explain fact fail failure false far fatal feature feel felt few field file filenotfound find fine
finish first fix folder follow forget forgot form format found four full function further gave
general get give go gone good great guess half happen happy hard hear held help here high hold home
hope hour huge idea implement important include info inside install internal invalid issue item job
keep kept kind knew know known large last late later lead learn least leave left life like likely
line list little live load local locally log long look lost low machine made main make matter mean
mention message method middle mind minute miss mode module modulenotfound moment month morning move
name near need new next nice night none normal note notice null number object often old one open
option order output outside package page part pass past path people person pick place plain plan
point possible print problem process program project push put question quick quickly ran read ready
real reason receive reference remove repo repository request require response rest result return
review right run runtime said save saw say screen script second see seen send sense sent server
service set setting setup short show side similar simple single sit size small sort sound source
special src start state status stay stderr stdout step stop strange string stuff support suppose
syntax system table take talk task tell ten test text thing think thought three time told took tool
top toward traceback trouble true try turn two type typo unable uncaught understand unexpected
unknown update use user usual value version view wait want warn warning way week weird went whole
word work world worth write written wrong wrote year
가능 결과 고치 구현 기능 기본 나고 나는 나서 나오 나요 난다 내용 넣어 다른 다음 데이터 로그
만들 메시지 목록 문서 문제 바꾸 발생 방법 버그 버전 버튼 변경 보이 부분 빌드 사용 사용자 삭제
상태 생기 생성 서버 설명 설정 설치 성공 수정 시간 실패 실행 알리 에러 오류 올리 요청 원인 응답
이름 일부 작성 작업 저장 적용 전체 정리 정보 정상 제거 찾아 처리 처음 추가 커밋 코드 테스트
파일 페이지 표시 프로젝트 필요 하나 함수 해결 화면 확인
エラー コード サーバ サーバー テスト データ バグ ビルド ファイル ページ ボタン ユーザー ログ
一覧 代码 作成 使用 修改 修正 内容 処理 削除 原因 名前 問題 場合 変更 失敗 失败 実行 実装
対応 必要 成功 文件 方法 時間 機能 测试 添加 画面 発生 確認 結果 表示 設定 説明 运行 追加
错误 関数 问题
作 使 入 出 分 動 含 変 思 押 教 新 書 来 直 行 見 言 読 調 起 込 通 同
"""

FAMILIAR = """
abort accident account active address admin alias amount annoy api area array arrive asset async
attach attempt auth authentication automatic automatically available avoid backend background backup
batch behavior behaviour binary bind blank block body book boot branch browser bucket bundle
business byte cache calledprocess cancel card catch channel character chart checkout child choice
chunk ci city clearly cli click client clone cloud cluster coffee colleague collect collection color
colour column company compare compile compiler component compose condition configuration configure
conflict connect connection console constant container content context convert copy core cost count
cover coworker crash credential css csv custom customer cut daily database db debug declare define
deny depend dependency deploy deployment design desktop detect development device difference direct
directly disable disk display doc domain double download draw driver due dump duplicate earlier edge
effect element email enable endpoint engine entire env environment equal event exact exactly exec
execute exit export extension external extra face fall family fast fetch fill filter final fit
fixture flag flow font force forward frame framework free fresh friend front frontend future game
generate global graph group grow hand handle handler hash head header heavy helper hidden hide
history hit hook host house html http https human id ignore illegalargument illegalstate image
immediately import improve increase index indicate individual init initial input insert instance
instruction integer integrity intend interface join js json jsondecode jump key label lack language
laptop latest launch layer layout letter level library light limit link lint linux lock logic login
loop lose lower mac mail manage manager manual manually map mark market match max meet meeting
member memory menu merge migrate migration mistake mix mobile model modify money mount multiple
music native negative nest network node nullpointer office official operation operational original
os overall owner pair paper parameter parent parse party password pay payment perform period
permission phone picture piece pipeline platform play plugin pod policy pool port position positive
post power pr practice prefix prepare present press prevent previous price private prod produce
product production profile proper property provide provider proxy public publish pull purpose py
quality query queue raise random range rate raw reach recent record redirect reduce refresh refuse
register regular reject relate release reload remain remember remote rename render repeat replace
reply report reset resolve resource restart restore retry rise role room root round route router row
rule safe sample scale schedule schema school scope search secret section security select separate
session sh shape share shell shut sign site sleep slow solve space speed spend split sql stack stage
stand standard statement static stick storage store story stream strict strong structure style
subject success successful successfully suggest suite summary supply surprise switch sync tab tag
target team template temporary term terminal thread timeout tiny title together token tomorrow topic
total touch track transaction treat trigger ts tsx twice ui undefined unicodedecode unique unit
unsupported unused upgrade upload url usage util valid validate validation variable various verify
visible volume walk watch water weather web weekend wide window wonder worker workflow workspace
wrap yaml zero
개발 검색 결제 경로 계정 고객 관리자 권한 그래프 날짜 다운로드 데이터베이스 디스크 디자인
라이브러리 로그인 로컬 링크 마이그레이션 마지막 메모리 메일 명령 모델 모듈 문자 문자열 배포 변수
브라우저 브랜치 상품 서비스 세션 숫자 스크립트 알림 업데이트 업로드 연결 영어 운영 이메일 이미지
이벤트 인덱스 인증 입력 전송 조회 주문 주소 차트 출력 캐시 컨테이너 컬럼 컴포넌트 쿼리 클래스
테이블 토큰 패키지 포트 폴더 푸시 한글 항목 호출 환경 회원
깨지 누르 느리 멈추 사라지 열리 돌리 걸리 보내 들어가 돌아가
イメージ キャッシュ クエリ コメント コンテナ テーブル デプロイ ブラウザ メール ログイン 保存 入力
出力 取得 変数 指定 接続 文字 日付 日本語 更新 本番 検索 権限 注文 環境 画像 登録 認証 起動
送信 開発
"""

# What systems and languages say of a thousand different faults. Each counts as one word.
STOCK_PHRASES = """no such file or directory
permission denied
operation not permitted
command not found
connection refused
connection reset by peer
timed out
no module named
cannot find module
module not found
cannot import name
object has no attribute
object is not subscriptable
object is not callable
is not a function
is not defined
is not assignable to type
does not exist
cannot read properties of undefined reading
cannot read properties of null reading
unexpected token
internal server error
exited with code
exit code
exit status
non zero
did not complete successfully
most recent call last
test suite failed to run
error response from daemon
an error occurred"""

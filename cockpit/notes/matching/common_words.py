"""Words that say little, whatever the subject. No product or topic is named here.

COMMON words never make a match. FAMILIAR ones are everyday vocabulary among programmers: they
count, but for less than a word that is in neither list. Words are in their base forms.
"""

FILLER = """able actually already although always another anymore anything around away back cannot
could cant didn doesn don dont either else even ever every everything going got hi however instead
isn let lot many maybe much must never no nor not nothing now ok okay other own please quite rather
really same seem since something sometimes soon still sure thank thanks though today unless until
via wasn whenever whether within without won yes yet
그리고 그런데 그래서 하지만 그냥 너무 자꾸 계속 다시 전부 모두 모든 아직 이미 지금 정말 조금 제발 혹시 어디
어떻게 무슨 어떤 이런 그런 저런 이거 그거 이것 그것 여기 거기 우리 때문 경우 정도 대로 가끔 결국 먼저 같은
같아 같다 있다 있어 있는 있고 없다 없어 없는 없고 않는 않고 않아 않게 않음 된다 되는 되지 하는 하고 한다
해서 하면 해요 주세요 싶어 위해 대해 통해 관련 이후 이전 동안 그동안 갑자기 분명 아무 원래"""

COMMON = """accept access action add again allow answer app appear application apply argument ask
bad base before begin behind best better big bit both break bring broke broken bug build built button
call case cause change check class clean clear close code come command comment commit complete config
contain continue correct create current data date day default delete describe detail dev different
directory document drop early easy edit empty end enough entry err error example exception exist
expect explain fail failure false fatal feature few field file find fine finish first fix folder
follow form format found full function gave get give go good great half happen hard help here high
hour idea implement include info inside install internal invalid issue item job keep kind know large
last late later leave left less like line list little load local locally log long look low machine
made main make mean message method minute miss mode module move name need new next none normal note
null number object often old one open option order output outside package page part pass path people
place plain plan point print problem process program project push put question ran read ready real
reason receive remove repo repository request require response result return review right run runtime
save saw say screen script second see seen send sent server service set setting setup short show side
simple size small source src start state status step stop string support system table take task tell
test text thing think three time tool top true try turn two type unable unexpected unknown update use
user value version view wait want warn warning way week whole word work write wrong wrote year
assertion attribute filenotfound modulenotfound referenc reference syntax traceback
추가 수정 변경 삭제 제거 생성 작성 확인 설명 사용 사용자 실행 실패 성공 오류 에러 문제 버그 원인 해결 방법
기능 코드 파일 함수 테스트 서버 데이터 화면 목록 이름 내용 결과 설정 작업 프로젝트 페이지 버튼 메시지 문서
시간 부분 필요 가능 발생 정상 표시 처리 적용 구현 정리 요청 응답 로그 커밋 빌드 설치 버전 상태 저장 정보
기본 다른 다음 처음 하나 전체 일부 만들 바꾸 고치 나오 보이 알리 올리 넣어 찾아 나는 난다 나고 나요 나서 생기
追加 修正 変更 削除 作成 確認 説明 使用 実行 失敗 成功 問題 原因 方法 機能 関数 画面 結果 設定 発生 表示
処理 必要 場合 時間 名前 一覧 内容 実装 対応 エラー ファイル テスト コード データ サーバー サーバ ユーザー
ページ ボタン バグ ログ ビルド 文件 错误 问题 失败 代码 测试 使用 运行 添加 修改"""

FAMILIAR = """abort account active address admin alias api area array arrive asset async attach auth
authentication backend background backup batch binary bind block body boot branch browser bucket
bundle byte cache card channel character chart checkout child chunk ci cli click client clone cloud
cluster collect collection color column compile compiler component compose condition configuration
configure conflict connect connection console constant container content context convert copy core
count crash credential css csv custom customer database db debug declare define deny dependency
deploy deployment design desktop detect development device disable disk display doc domain download
driver dump duplicate element email enable endpoint engine env environment event exec execute exit
export extension external fast fetch filter fixture flag font frame framework fresh front frontend
generate global graph group handle handler hash header helper history home hook host html http https
id image import index init input insert instance integer interface js json key label language laptop
latest launch layer layout letter level library limit link lint linux lock logic login loop mac mail
manage manager map match max member memory menu merge migrate migration mobile model modify mount
native nest network node operation operational os owner parameter parent parse password payment
permission phone pipeline platform plugin pod policy pool port post pr prefix prepare private prod
production profile property provider proxy public publish pull py query queue raise random range
rate reach record redirect reference refresh refuse register reject release reload remote rename
render replace report reset resolve resource restart restore retry role root route router row rule
safe schedule schema scope search secret section security select session sh share shell sign site
slow sort space sql stack stage statement static storage store stream style suite switch sync tab tag
target team template terminal thread timeout title token total transaction trigger ts tsx ui
undefined unique unit unsupported upgrade upload url usage util valid validate validation variable
verify volume watch web window worker workflow workspace yaml
로그인 결제 주문 검색 테이블 컬럼 쿼리 조회 배포 연결 입력 출력 이미지 컨테이너 마이그레이션 그래프 차트 업로드
다운로드 캐시 세션 메모리 디스크 포트 주소 이벤트 클래스 모듈 패키지 라이브러리 브랜치 환경 변수 경로 폴더 권한
계정 인증 토큰 날짜 숫자 문자 문자열 한글 영어 고객 상품 알림 메일 이메일 전송 호출 명령 스크립트 로컬 운영
개발 브라우저 컴포넌트 데이터베이스 인덱스 업데이트 마지막 서비스 관리자 회원 모델 항목 디자인 푸시 링크
保存 検索 接続 入力 出力 文字 画像 注文 環境 変数 権限 認証 更新 起動 本番 開発 日付 登録 送信 取得 指定
日本語 コメント テーブル クエリ ログイン コンテナ デプロイ キャッシュ イメージ ブラウザ メール"""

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
cannot read properties of undefined
cannot read properties of null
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

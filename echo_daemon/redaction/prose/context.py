"""The clues in the words around a value. `weighing` says where the weights come from."""

from echo_daemon.redaction import cues
from echo_daemon.redaction.patterns import any_of
from echo_daemon.redaction.prose.clue import Clue, Clues
from echo_daemon.redaction.rule import HIDDEN

_PASSWORD = f"(?-i:{cues.SURE_PASSWORD_WORD})"
_LOOSE = f"(?-i:{cues.LOOSE_PASSWORD_WORD})"
_KEY = f"(?-i:{cues.KEY_WORD})"
_HARMLESS = f"(?-i:{cues.HARMLESS_WORD})"
_ACCOUNT = rf"(?:{cues.ACCOUNT_WORD}|\b[Nn]etwork\b)"
_ACCESS = rf"""(?: {cues.LOGIN_WORD}
    | \b (?i: lock(?:s|ed)? | protect(?:ed)? | gated? | denied | prompt(?:s|ed) | portal | console[:\s] | su | master
            | 7z | zip | rar | (?:gets?|got|lets?) [ ] (?:me[ ]|you[ ]|us[ ])? in(?:to)?
            | case-sensitive | capital | lowercase | typo ) \b
    | 登 | 进不?去 | 能进 | 连不?上 | 解[开压] | 保护 | 无线 | 热点 | 轮换 | 钥匙 | 打开要
    | 大小写 | [输记打]错 | 输[入进] )"""
"""The words for a login, and weaker ones for locks and for mistyping, which are too common to start a search from."""

_THING = any_of("""
    branch table index column field file folder dir directory bucket topic queue cluster host hostname server box node
    machine model package module class function method variable project repo env namespace domain database db schema
    role group job run board device chip image tag theme font plan coupon error (?:coupon|promo|discount|error)[ ]code
    session region instance slug campaign scheme title label channel workspace
    分支 表 索引 字段 文件夹? 目录 桶 集群 主机 服务器 节点 机器 模型 包 模块 类 函数 方法 变量 项目 仓库 环境 域名 库
    角色 组 任务 型号 机型 实例 渠道 批次 活动 标签 主题 芯片 镜像 优惠[码券] 代号 微信号 单号 车牌
""")
_PERSON = any_of(r"""
    \b(?:owner|author|handle|nickname|gamertag|reviewer|assignee|github) 人 同事 同学 作者 玩家 昵称 主页 博主 网名
""")
_PUBLIC_KIND = any_of("pub(?:lic|lishable)? cache primary sort partition idempotency host site object 缓存的?")
_CALL_THAT_LOGS_IN = any_of(r"""
    connect log[io]n sign_?in auth cred pass pwd user key secret protect unlock cipher crypt md5 equals \.sign
    sequelize mysqli pdo wifi ftp smtp imap ldap bind fill send_?keys \.type
""")

_NAME = r"(?: [A-Za-z0-9][\w.@\\-]{2,} | [b-hj-np-su-z][a-z] | al | \w[0-9] )"  # but not `is`, `to` or `of`
_ODD_TOKEN = r"[A-Za-z][\w.-]* [0-9@\#!$&*] [!-~]*"
_HOST = r"""(?: [0-9]+\.[0-9]+\.[0-9]+\.[0-9]+ | ://[!-~]+
              | \w\.(?:com|cn|net|org|io|dev|internal|local|lan|corp|arpa|example) ) (?:[: ][0-9]+)?"""
_LINK = r"""(?: [\s\x{3000}:：=,，(（"'`*\]>→-] | [是为為叫用填输就还也都的] | \b(?:is|was|are|as)\b | 's )*"""
"""What joins a label to its value."""
_GAP = r"""["'`]? (?: [\s\x{3000}/／|,，、:：;；→(（]+ | -{2,} | [ ](?:->|[-—+:])[ ]
                    | ,?[ ](?:and|with|then|and[ ]then|plus|followed[ ]by)[ ] | [ ，]*(?:[和跟加配]上?|然后输?)[ ]? )"""
"""What stands between the parts of a login."""

JUST_BEFORE = Clues(
    r"""CLUE [ ]? ["'`“‘「【*]* $""",
    # It is called a credential.
    Clue(+3.0, "a word for password: 密码 …", rf"{_PASSWORD} {_LINK}"),
    Clue(+0.9, "a word for password, and a verb soon after",
         rf"{_PASSWORD} [^\n]* (?: \b(?:to|is|it's|it|with) | [是成为填输用] | [:：\n] )"),
    Clue(+4.1, "a word that can mean password: pass …, PIN …",
         rf"{_LOOSE} (?: [ :：=]* | [ ]is[ ](?:still)? | [ ]?码?[我就还]*(?:[是为]|设的是?)? )"),
    Clue(+1.3, "a word for key: token …", rf"{_KEY} {_LINK}"),
    Clue(+4.0, "a word for locking, and with",
         r"(?i) \b(?:(?:un)?lock|open|protect|encrypt|decrypt|secure|gate)\w* (?:[ ][\w'-]+)* [ ]with"),
    # It is called something else.
    Clue(-5.7, "a word for an account: user …", rf"{_ACCOUNT} {_LINK}"),
    Clue(-5.1, "a word for an id or a digest: commit …", rf"{_HARMLESS} {_LINK}"),
    Clue(-0.7, "a word for an id or a digest, a little earlier", rf"{_HARMLESS} (?: [^ -~，。]+ | [ ][a-z]* )*"),
    Clue(-6.0, "a kind of key that is no secret: public key …", rf"(?i) {_PUBLIC_KIND} [ _]? key (?:token)? {_LINK}"),
    Clue(-2.6, "a word for a thing: branch …",
         rf"(?i) (?:^|[^a-z]) {_THING} (?: {_LINK} | [ ]to | [ ]?[改换切][成为到] )"),
    Clue(-5.2, "it is given as a name: called …", r"""(?i)
         \b(?:called|named?|rename\b.*) (?:[ ]is|[ ]to|[ ]it)? :?
         | (?:叫做?|名[字称]?) (?:[是为用：]|[改换][成为])?"""),
    Clue(-3.8, "a word for a person, or for what is done to one: 负责人 …, ask …", rf"""(?i)
         {_PERSON} (?: [ ]is | [ ]?[是为从：] | [ ]?[改换]成 )? (?: [ ]\w+[ ]/ )?
         | \b(?:ask|tell|cc|invite|ping) | [给把让找问@]
         | (?:[给把从]|用户) [\w ]+ (?:[、和][\w ]*)* [、和]   # one of several"""),
    Clue(-4.8, "whose password it is: password for …", rf"{_PASSWORD} [ ] (?:for|of|on) (?:[ ]the|[ ]user)?"),
    Clue(-3.1, "the prefix of a branch: feature/…",
         r"\b (?:feat|feature|fix|hotfix|bugfix|release|origin|chore|dev) /"),
    # Its place in a login.
    Clue(+3.0, "a usual account: root …", rf"{cues.USUAL_ACCOUNT} (?: {_GAP} | [ ]?(?:用的?是?|的?是) )"),
    Clue(+3.6, "a mail address or a mobile number", rf"(?: \w@[\w.-]+ | \b1[3-9][0-9]{{9}} ) {_GAP}"),
    Clue(+1.0, "an account that is called one: user al, …", rf"{_ACCOUNT} {_LINK} {_NAME} {_GAP}"),
    Clue(+1.3, "a name after a word for getting in: vpn al …",
         rf"(?:{_ACCESS}|{_PASSWORD}) (?:{_LINK}|[ ]with[ ]) {_NAME} {_GAP}"),
    Clue(+2.4, "a host and a name: 10.0.3.7 al …", rf"{_HOST} {_GAP} {_NAME} {_GAP}"),
    Clue(+0.9, "a host alone", rf"{_HOST} {_GAP}"),
    Clue(+3.1, "a name and a spaced slash: al / …", r"\w [ ][/|／][ ]"),
    Clue(-0.7, "a name and a colon: al:…", r"\w [:／]"),
    Clue(+1.4, "a name like an account's: bi_ro …, ops01 …", rf"(?:^|[^!-~]) [a-z]+ (?:[_.][a-z]+|[0-9]+)+ {_GAP}"),
    Clue(+1.0, "two names and nothing else: nas al …", rf"(?:^|\n) [^\s,]+ [\s/|]+ {_NAME} {_GAP}"),
    Clue(+1.0, "another credential, as an alternative: █ or …",
         rf"{HIDDEN} ,? [ ]? (?: or(?:[ ]maybe)? | to | and | 或者?是? | [改换][成为]了? | 和 )"),
    # The verb or preposition that leads to it.
    Clue(+1.2, "is, 是", r"(?i) \b(?:is|was|be|are|still|now|just|either) :? | 's | [是为為就] [:：]?"),
    Clue(+1.1, "set to, 改成", r"""(?i)
         \b(?:(?:re)?set|changed?|rotated?|updated?|make|made)\b .* [ ](?:to|it)
         | [改换设置定][成为回了的]是?了? | 设"""),
    Clue(+4.0, "type, try, 输, 试", r"""(?i)
         \b(?:typed?|typing|enter(?:ed)?|try|tried|give[ ]\w+|answer|puts?[ ]in|paste|go[ ]with)
         | \b(?:wants|takes|accepts|expects) | [输填敲试]入?一?下?了?的?是?[:：]? | (?:^|\s)(?-i:p|mm)[:：]"""),
    Clue(+0.6, "use, with, 用", r"(?i) \b(?:uses?|used|using|with) | [用拿]的?是? | 这[个串][:：]?"),
    Clue(+1.9, "the old or the new one", r"""(?i)
         \b (?: (?:it|one|mine)(?:'s|[ ]is|[ ]was) | should[ ]be ) (?:[ ]still|[ ]just)? | \b(?:old|new):?
         | (?:[新旧老]的|还|应该|原来|现在|其实|都|之前|以前) 是 | [新旧老]的?"""),
    Clue(-2.2, "a word that leads to a place or a thing: on …, 在 …",
         r"(?i) \b(?:for|of|on|in|at|by|the|an?|see|into|from|than|under|via|my|our|this|that) | [在见跟看到从对]"),
    Clue(-2.6, "a verb of everyday work: install …, 升级 …", r"""(?i)
         \b(?:install|upgrade|bump|add|open|run|merge|checkout|switch|deploy|delete|drop|remove) (?:[ ]to)?
         | \b(?:restart|assign|cd|mkdir|ssh|into|import|class|def)
         | 帮 | 装 | 升级?到? | 切换?到? | 删[掉除了] | 重启 | 打开 | 加上"""),
    # Punctuation.
    Clue(+0.8, "a colon or an arrow", r"[:：→—] | [-=]>"),
    Clue(+0.4, "a comma or a bracket", r"[,，、（] | [ ]\("),
    Clue(+1.4, "an opening quote", r"""["'`“‘「【]"""),
    Clue(-1.9, "a backtick, as around a name in code", r"`"),
    Clue(-2.7, "the end of a quotation in Markdown, as in a list of names", r"`,[ ] (?:and[ ]|or[ ])? `"),
    Clue(-2.3, "the punctuation of code", r"[{}\[<$)\]] | \w\( | ::"),
    # Its place in a call or a command.
    Clue(+1.3, "another string, as in a list of arguments", r"""["'] , \s*"""),
    Clue(+2.3, "a call that logs in or fills in a form",
         rf"""(?i) {_CALL_THAT_LOGS_IN} [\w.]* [ =:]* [(@] (?:[^()]|\w\()* ["'] | AT\+ [^ ]* ["']"""),
    Clue(+1.5, "a comparison", r"""[!=]==? [ ]? ["']"""),
    Clue(+4.4, "a flag that can take a password: -p …", r"\s (?:-[pPwak]|/r?p)"),
)  # fmt: skip

JUST_AFTER = Clues(
    r"""^ ["'`”’」】*]* CLUE""",
    # The sentence has no more to say about it.
    Clue(+0.6, "the end of the line", r"[ .。]* (?:$|[\r\n])"),
    Clue(+0.7, "the end of the clause", r"[ ]? (?: [，。；！？）（] | [,.;?](?:[ ]|$) | [ ][(—-][ ]? )"),
    Clue(+0.4, "a space, and Chinese", r"[ ] \p{Han}"),
    Clue(+0.3, "the end of a call", r"\)"),
    Clue(+1.5, "an English word that opens a clause",
         r"[ ] (?:and|but|or|so|if|then|now|when|until|for|as|instead|btw|please|to|on|at)\b"),
    # It is called a credential.
    Clue(+4.7, "it is called the password: … is the password", rf"""(?i)
         (?: [ ,—-]+ (?:that|this|it|which)? (?:'s|[ ]?is|was|as|for|when)\b
           | [ ，]* (?:这个?|那个?|[就说]?是|作为?|当|做) | [ ]?[(（←<] )
         (?: (?:[ ]is)? [ ](?:the|my|our|your|its|his|her|their|a)[ ] (?:[\w-]+[ ]){{0,3}}   # whose, in English
           | [ ]? (?:[^ -~，。]+[ ]?\w*[ ]?)? [^ -~，。]* )                                  # or in Chinese
         (?:{_PASSWORD}|{_LOOSE}|{_KEY})"""),
    Clue(+2.9, "it gets one in: … 就能登录", r"""(?i) [ ，]*
         (?: [来去就能可以再]* (?: (?:登录?|进去?|连上?)(?:[^不会失报那这]|$) | 解 | 试 | 打开 | 看得?到 ) | [输填]这个
           | (?:to|gets?|lets?|will|should) [ ] (?:log|sign|get|you|me|us|unlock|open|work)
           | works | unlocks | opens )"""),
    # It is something else.
    Clue(-4.0, "a word for password, so that this is its owner",
         rf"[\s,，/登进录去]* (?:的|'s[ ]|with[ ]|and[ ])? (?:the[ ])? (?:{_PASSWORD}|{_LOOSE})"),
    Clue(-1.7, "a likelier value, so that this is its account", rf"""{_GAP} ["']? (?:{_ODD_TOKEN}|{HIDDEN})"""),
    Clue(-3.0, "it is called a thing: … branch, … 上", rf"""(?i)
         [ ]? (?:这个|那个)? (?: {_THING}(?:[^a-z]|$) | {_ACCOUNT} | [的上里中] | 保险库 | [这那][台张条] | 's\b )"""),
    Clue(-4.2, "it is a person: … 加到组里, … 看不到", r"""(?i) [ ]?
         (?: 加[到进入上] | 拉[到进] | [看收]不到 | 写的 | 登[录陆]?不 | 说[^是] | 提交 | 反馈 | 负责
           | 离职 | 开个?权限 | 、 | can'?t | to[ ]the[ ]\S+[ ](?:group|team) | (?:to[ ])?review | on[ ]github )"""),
    Clue(-1.2, "an English verb, so that this is its subject",
         r"[ ] (?:is|are|was|has|have|keeps|does|can|will|fails|shows|returns|starts)\b"),
    Clue(-2.7, "code goes on: …(, …=", r"[({\[] | [ ]?= | :\S"),
    Clue(-2.8, "a list goes on, on the next line", r", [ ]* \n"),
    Clue(-2.3, "a unit", cues.UNIT),
)  # fmt: skip

IN_THE_CLAUSE = Clues(
    "CLUE",
    Clue(+1.1, "a word for password in the same clause", _PASSWORD),
    Clue(+0.3, "a word for key in the same clause", _KEY),
    Clue(-0.6, "a word for an id or a digest in the same clause", _HARMLESS),
)

EARLIER = Clues(
    "CLUE",
    Clue(+2.0, "a word for password earlier", _PASSWORD),
    Clue(+1.7, "a word that can mean password earlier", _LOOSE),
    Clue(+0.1, "a word for key earlier", _KEY),
    Clue(+1.4, "a word for getting in earlier", _ACCESS),
    Clue(+0.8, "an account earlier", rf"{_ACCOUNT} | {cues.USUAL_ACCOUNT}"),
    Clue(-2.4, "a long id earlier, so that this may be another", r"[0-9a-f]{16}"),
    Clue(-2.2, "a credential earlier", rf"{HIDDEN} | {_PASSWORD} {_LINK} {_ODD_TOKEN} [^!-~]"),
    Clue(-3.2, "the markup of a pasted document or program",
         r"(?:^|\n) \s* (?:[*+]|//|\#+|>>>) [ ] | \n\t | \]\( | ``` | ;\n | :[0-5][0-9]:[0-5][0-9]"),
)  # fmt: skip

LATER = Clues(
    "CLUE",
    Clue(+0.1, "a word for password or key later", rf"{_PASSWORD} | {_KEY}"),
    Clue(+0.7, "a word for getting in later", _ACCESS),
    Clue(+0.4, "an account later", rf"{_ACCOUNT} | {cues.USUAL_ACCOUNT}"),
    Clue(-0.9, "a word for an id or a digest later", _HARMLESS),
    Clue(-3.7, "a credential later", rf"{HIDDEN} | {_PASSWORD} {_LINK} {_ODD_TOKEN}"),
    Clue(-0.4, "the markup of a pasted document or program, later", r"\n \s* (?:[*+]|//|\#+|>>>) [ ] | \n\t | \]\("),
)

"""How a sentence joins a credential's name to its value, and how it goes on afterwards, in English and Chinese."""

from echo_daemon.redaction.patterns import any_of, regex
from echo_daemon.redaction.values import SPACE

_ADVERB = any_of("still now just also actually currently always literally simply probably definitely really again")
_WHOSE = r"[ ](?:for|on|of|to|at|in|i|we|you) (?:[ ][^\s:]{1,40}){1,7}?"  # password for the old box
_IS = rf"(?:[ ]{_ADVERB})? (?: [ ]is | [ ]was | ['’]s | [ ](?:should|will|must|would|might)[ ]be ) (?:[ ]{_ADVERB})?"
_WAS_SET_TO = r"(?:[ ](?:is|was|has[ ]been|got))? [ ](?:re)?(?:set|changed|updated|rotated) [ ]to"

_CHINESE_ADVERB = any_of("""
    我们? 他们? 你 也 都 就 还 已经? 统一 默认 初始 现在 目前 应该 好像 可能 估计 暂时 临时 先 给 被 一直 依然 仍然
    直接 帮我 请 刚刚? 刚才 昨天 今天 记得 一般 全部? 其实 同样 一样 呢 嘛 啊 的话
""")
_CHINESE_VERB = any_of("""
    是 为 為 叫 (?:修?改|更新|换|设置?|設定?|重置|变|定)[成为為回到的了]是?
    设置? 用的?是? 先?[填写]的?是? 输入?的?是? 如下
""")

SAYS_OUTRIGHT = regex(rf"""(?i)
    (?: \*\* | 码 | [ ]code | [ ]number )?                              # the rest of the name: PIN code
    (?: [ ]? [(（] [^\n()（）]{{1,24}} [)）] )?                         # an aside: password (staging)
    (?: (?:{_WHOSE})?? (?:{_IS}|{_WAS_SET_TO}) :? [ ]                   # is, was set to
      | {_WHOSE} :[ ]                                                   # password for al:
      | {SPACE}* {_CHINESE_ADVERB}{{0,4}} {_CHINESE_VERB} {SPACE}* [:：]?   # 我已经改成
      | {SPACE}* {_CHINESE_ADVERB}{{0,2}} (?:：|＝|->|=>|→|——?)         # a mark that code does not use
    )
    (?:\*\*(?=\s))? {SPACE}*
    (?: 默认的?是? | 我?的?(?:生日|手机号) | [全纯]?[大小]写的 )?           # what kind of password it is
""")
"""What follows a credential's name and says that its value comes next."""

COLON = regex(rf"(?:\*\*)? {SPACE}* [:=] (?:\*\*)? {SPACE}*")

VERB_OF_SETTING = regex(r"(?i) \b(?:(?:re)?set|change|update|rotate)d? (?:[ ]\S+){0,4} [ ]?\Z")
TO = regex(r"(?i) (?: [ ](?:for|on|of) (?:[ ]\S{1,40}){1,4}? )? [ ]to[ ]")
"""The two halves of "change the … password … to"."""

PUNCTUATION = regex(r"""
    ["'`*\])]{0,3}                                  # what closes the name
    (?: [\s\u3000:：=,，(] | [!=]==? | -[ ] ){0,8}  # `password x`, `setPassword("x")`, `== "x"`, or the next line
    (?:默认的?|还?是)? [ ]?
""")
"""What can stand between a name and a value that are merely side by side. It matches the empty text."""

_GOES_ON_TO_DESCRIBE_IT = any_of("""
    的 里 中 上 下 内 加 哈希 生成 存 字段 变量 参数 类型 格式 属性 配置 文件 表 列 这 那个 算 编码 管理 注入 提供
    传 读 写 返回 自动 随机 默认 还是 或 和 来 去 做 处理 校验 方 模式 函数 接口 命令 框 页 组件 之类 自带 内置
""")
_OPENS_A_CLAUSE = any_of("""
    and but or so if then now though unless which as i all no btw lol please pls thanks for on too
    user(?:name)? port host
""")
_OPENS_A_CHINESE_CLAUSE = any_of(
    "[了吧啊哈呀哦你帮请别先我试登连] 然后 端口 用户 [账帐]号 库名 记得 不要 麻烦 直接 就[行好可]"
)
ENDS_CLAUSE = regex(rf"""(?i)
    ["'`”’」』】*]{{0,2}}
    (?: [ \t]* (?: \Z | [\r\n，。；！？、（）—] | [,.;!?)](?![\w(]) )
      | [ ] (?: [-(] | {_OPENS_A_CLAUSE}\b )
      | [ ]? {_OPENS_A_CHINESE_CLAUSE}
      | [ ] (?=[^\x00-\x7f]) (?!{_GOES_ON_TO_DESCRIBE_IT}) )   # any other Chinese after a space, but not 加密的
""")
"""After a value, what shows that the sentence has no more to say about it."""

COUNTS_SOMETHING = regex(r"""(?i)
    [ ]? (?: [位个次秒分天小条字年月毫轮行种%]
           | char | digit | bit | byte | sec | min | ms | time | round | iter | token | day | user | row )
""")
"""After a number, a unit."""

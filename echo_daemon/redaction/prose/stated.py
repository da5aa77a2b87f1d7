"""Passwords that a sentence announces outright: "the password is …", "密码改成…", "密码：…".

The user is believed, whatever the value looks like, unless it is a placeholder, a reference or a description. A plain
word has to end its clause, which is what tells "is sunshine" from "is part of the form".

Only here is it known where a value starts, so only here can it hold Chinese, or the punctuation that ends a token.
"""

from collections.abc import Iterator

from echo_daemon.redaction.cues import SURE_PASSWORD_WORD, UNIT, is_part_of_something_else
from echo_daemon.redaction.patterns import any_of, regex
from echo_daemon.redaction.rule import Matches, Rule, Span
from echo_daemon.redaction.values.lookalikes import is_placeholder, is_technical_term
from echo_daemon.redaction.values.passwords import LONGEST_PASSWORD, could_be_password, stands_out
from echo_daemon.redaction.values.randomness import word_share
from echo_daemon.redaction.values.reading import SPACE, Value, value_at

_SECRET_WORD = r"(?i:secret|api[ _]?key)\b|[密秘]钥"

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
    设置? 用的?是? 先?[填写输]入?[的了]?是? 如下
""")
_SAYS_OUTRIGHT = regex(rf"""(?i)
    (?:\*\*)? (?: [ ]? [(（] [^\n()（）]{{1,24}} [)）] )?                   # an aside: password (staging)
    (?: (?:{_WHOSE})?? (?:{_IS}|{_WAS_SET_TO}) :? [ ]                       # is, was set to
      | {_WHOSE} :[ ]                                                       # password for al:
      | {SPACE}* {_CHINESE_ADVERB}{{0,4}} {_CHINESE_VERB} {SPACE}* [:：]?   # 我已经改成
      | {SPACE}* {_CHINESE_ADVERB}{{0,2}} (?:：|＝|->|→|——?)                # a mark that code does not use
      | (?<=[^\x00-\x7f]) {SPACE}* [:=]                                     # or any mark, after Chinese
    )
    (?:\*\*(?=\s))? {SPACE}*
    (?: 默认的?是? | 我?的?(?:生日|手机号) | [全纯]?[大小]写的 )?            # what kind of password it is
""")
_PUNCTUATION = regex(rf"""["']? {SPACE}* [:=,，：]? {SPACE}*""")

_DESCRIBES_IT = any_of("""
    的 里 中 上 下 内 加 哈希 生成 存 字段 变量 参数 类型 格式 属性 配置 文件 表 列 这 那个 算 编码 管理 注入 提供
    传 读 写 返回 自动 随机 默认 还是 或 和 来 去 做 处理 校验 方 模式 函数 接口 命令 框 页 组件 之类 自带 内置
""")
_ENDS_CLAUSE = regex(rf"""
      [ \t]* (?: \Z | [\r\n，。；！？、（）—了吧啊哈呀哦] | [,.;!?)](?![\w(]) )
    | [ ] (?: [-(] | (?:and|but|or|so|if|then|now|though|btw|please|for|on|too)\b )
    | [ ] (?=[^\x00-\x7f]) (?!{_DESCRIBES_IT})
""")
_UNIT = regex(UNIT)

_CHINESE_PASSWORD = regex(r"(?:(?![吧啊呀哦])[\u4e00-\u9fff]){2,12}+ (?P<tail>[A-Za-z0-9@\#!]*+)")
_SHORTEST_SAYING = 4  # characters; fewer are one word, such as 空 or 必填项
_LUCKY_TAIL = regex(r"[@\#!]? (?: 6+ | 8+ | 9+ | 233+ | 520 | 1314 | 123[0-9]* | (?:19|20)[0-9]{2} ) !?")
_CHINESE_GRAMMAR = regex("""
      [的了吗呢吧么啥哪没不是在这那把被给从或和与及跟得过也都就还很太再又已未非无每各某]
    | [你他她它们自己谁要能会应该需必可让由按用改填输设存传写读查删换变算发管配]
    | [端维码库表页器件式法统司员户号值项类型串键据序网机务限证权密期次级版样]
""")
"""The characters of grammar, and of verbs and nouns at work. With one of them, four characters are a sentence."""
_TALK_OF_A_PASSWORD = any_of("""
    多少 几 [密明]文 密码 加密 哈希 随机 默认 必[填须选] 可[选以] 过期 最[多少长短] [超大小少]于 超过 端口 第 报 返回
    不[对能是] 错误 正确 [为留]空 空[值字] 一[样致次] 相同 [同如见][上下前] 至少 字[母符段] 数字 [大小]写 长度 强度
    复杂 简单 弱 位 环境 变量 配置 文件 参数 [生下]成 自动 手动 动态 固定 临时 初始 统一 用户 [账帐][号户] 手机 邮[箱件]
    短信 生日 身份证 [学工]号 名字 姓名 拼音 登[录陆] [验认]证 校验 输入 [隐显][藏示] 星号 存储 保[存密] 读取 管理 系统
    服务 数据 客户 提供 设置 [修更]改 [重找][置回] 忘记 [有无失]效 策略 规则 安全 敏感 方[式案法] 单独 另外 稍后
    私[发聊] 待 需要 什 请
""")
_CHINESE_TALK = regex(_TALK_OF_A_PASSWORD)
"""What people say of a password in Chinese. A password in Chinese is a name or a saying, and has none of it."""

_SCRAMBLED = regex(r"""
    (?! ["'`].*["'`] [,;)}\]\s] | /?\^ | [$\#]?\{\{? [\w .]+ \} )   # not a string, a pattern or a template
    [!-~]{10,40}+ (?![!-~])
""")
_MARK = regex(r"[^A-Za-z0-9_.]")
_CODE = regex(r"""
      [;&,] [A-Za-z][a-z_]{2}\w* =                  # the next field
    | \(\) | ^[\w.]+ [(\[] .* [)\]] [,;:]? $        # a call or an index
    | \[[Aa0]-[Zz9] | \*\*\* | \.\.\. | %[sd(]      # a pattern, a mask or a format
""")
_FEWEST_KINDS_OF_MARK = 2  # with one kind, the other rules read the value to its end
_MOST_WORD_SHARE_IF_SCRAMBLED = 0.45  # code is mostly words, and random text has about 0.15


def _stated_passwords(text: str, cues: Matches) -> Iterator[Span]:
    for cue in cues:
        if is_part_of_something_else(text, cue.end()):
            continue
        if link := _SAYS_OUTRIGHT.match(text, cue.end()):
            start = link.end()
            value = _scrambled(text, start) or _believed(text, start) or _in_chinese(text, start, is_announced=True)
        elif link := _PUNCTUATION.match(text, cue.end()):
            start = link.end()
            value = _scrambled(text, start) if link[0] else None
            value = value or _with_chinese_inside(text, start) or _in_chinese(text, start, is_announced=False)
        if link and value:
            yield value.span


def _stated_secrets(text: str, cues: Matches) -> Iterator[Span]:
    """A secret can be made up as a password is. But the word names other things too, so no plain word counts."""
    for cue in cues:
        link = _SAYS_OUTRIGHT.match(text, cue.end())
        if link and (value := _believed(text, link.end())) and stands_out(value.text) and value.text.isascii():
            yield value.span
        link = link or _PUNCTUATION.match(text, cue.end())
        if link and link[0] and (value := _scrambled(text, link.end())):
            yield value.span


def _believed(text: str, start: int) -> Value | None:
    value = value_at(text, start, start + LONGEST_PASSWORD + 1)
    if not value or " " in value.text:  # a passphrase or a quoted sentence, which `phrases` tells apart
        return None
    if value.is_quoted:
        return value if could_be_password(value.text) else None
    value = value._replace(text=value.text.rstrip("?"))
    if value.text.isdigit() and _UNIT.match(text, value.end):
        return None
    is_believable = could_be_password if _ENDS_CLAUSE.match(text, value.end) else stands_out
    return value if is_believable(value.text) else None


def _with_chinese_inside(text: str, start: int) -> Value | None:
    """Letters and digits around a few Chinese characters are no sentence, so a label is enough without a verb."""
    if text[start : start + LONGEST_PASSWORD].isascii() or not (value := _believed(text, start)):
        return None
    is_mixed = not value.text.isascii() and any(map(str.isdigit, value.text))
    return value if is_mixed and not _CHINESE_TALK.search(value.text) else None


def _in_chinese(text: str, start: int, is_announced: bool) -> Value | None:
    """A number at its end shows that it is no sentence. With none, the announcement has to."""
    match = _CHINESE_PASSWORD.match(text, start)
    if not match or not _ENDS_CLAUSE.match(text, match.end()) or is_placeholder(match[0]):
        return None
    if _CHINESE_TALK.search(match[0]):
        return None
    tail = match["tail"]
    is_complete = any(map(str.isdigit, tail)) if tail else len(match[0]) >= _SHORTEST_SAYING
    is_name_or_saying = is_announced and is_complete and not _CHINESE_GRAMMAR.search(match[0])
    is_password = _LUCKY_TAIL.fullmatch(tail) or (is_name_or_saying and not is_technical_term(tail))
    return Value(match[0], start) if is_password else None


def _scrambled(text: str, start: int) -> Value | None:
    """A generator's password can hold any mark at all, so only a space ends it."""
    match = _SCRAMBLED.match(text, start)
    if not match or len(set(_MARK.findall(run := match[0]))) < _FEWEST_KINDS_OF_MARK or _CODE.search(run):
        return None
    has_both_cases = run != run.lower() and run != run.upper()
    return Value(run, start) if has_both_cases and word_share(run) < _MOST_WORD_SHARE_IF_SCRAMBLED else None


RULES = (
    Rule(
        "password",
        SURE_PASSWORD_WORD,
        "minio 的密码是«{name}», the password on the replica is «{Word}{d2}!», "
        "口令：«青松白鹤»，pw: «{c1}7;{l1}=(4,{c1}|'x2»",
        "the password is wrong, 密码是bcrypt加密的, the password is part of the form, 密码至少12位, 密码是随机生成",
        _stated_passwords,
    ),
    Rule(
        "secret",
        _SECRET_WORD,
        "JWT 密钥是 «{word}{d4}»",
        "the secret is missing, 密钥是RSA2048的",
        _stated_secrets,
        trigger=rf"(?:{_SECRET_WORD})(?: is | ?[是为：:=]|[就还改用先])",
    ),
)

"""Words that say nothing of a question's subject. They are dropped from queries only, never from the index."""

import re

ENGLISH = frozenset(
    """a about above after again against all also am an and another any anything are aren around as at be because been
    before being below between both but by can cannot could couldn d did didn do does doesn doing don done down during
    each either else ever few for from further get gets getting got had hadn has hasn have haven having he her here hers
    herself him himself his how i if in into is isn it its itself just kind kinds let likely ll m many may me might mine
    more most much must my myself no nor not of off on once only or other our ours ourselves out over own please re s
    same shall she should shouldn so some something such t than that the their theirs them themselves then there these
    they thing things this those through to too type types under until up upon us ve very was wasn we were weren what
    whatever when where whether which while who whom whose why will with won would wouldn yet you your yours yourself
    say said saying says tell told mention mentioned mentioning talk talked talking discuss discussed ask asked remind
    remember recall earlier previously regarding""".split()
)

_PHRASES = """
    我们 你们 他们 她们 它们 咱们 自己 什么样 什么时候 为什么 什么 怎么样 怎么办 怎么 怎样 如何 哪些 哪个 哪里
    哪儿 哪一 哪种 多少 多久 是否 是不是 有没有 能不能 可不可以 可以 这个 那个 这些 那些 这样 那样 这里 那里
    这么 那么 这天 那天 一个 一些 一下 一点 上次 上回 之前 以前 先前 曾经 当时 刚才 最近 已经 还是 或者 但是
    因为 所以 如果 然后 而且 就是 还有 关于 有关 对于 来着 请问 记得 记不记得 告诉 说过 提到过 提到 提过 提起
    聊过 聊到 讲过 谈到 谈过 问过 讨论过 帮我 给我 觉得 知道 时候 事情 东西 真的 非常 特别 用来 做什么 干什么
    干嘛 怎么回事 到底 究竟 应该 需要 打算 想要 来说 的话 之类 什么的 哪天 几号 那次 这次 一次 现在
""".split()
CHINESE_PHRASES = re.compile("|".join(sorted(_PHRASES, key=len, reverse=True)))

# These break a run of Chinese: no word worth searching for reaches across them.
CHINESE_PARTICLES = re.compile("(?<!目)的|了(?!解)|[我你您他她它吗呢吧啊呀哦嘛啦嗯啥谁哪是]")

# These are no subject by themselves, but are half of many words.
CHINESE_WEAK = frozenset(
    "在有和与及或也都就还又很太最不没这那个些一么之其把被给让对从向于为以而但要会能可说过着得地到来去上下中里们请几用做想叫"
)

# These say what is wanted of a subject ("postgres version"), and its answer often does without them.
GENERIC = frozenset(
    """approach config configuration convention detail details issue option plan policy problem setting settings setup
    solution strategy value version way""".split()
    + [part for word in "规则 版本 方案 配置 设置 策略 规范 约定 方式 办法 做法 原因".split() for part in (word, *word)]
)

# These usually frame a question ("what was my opinion on…") and are seldom in its answer, so they count for little.
FRAMING = frozenset(
    """opinion opinions view views thought thoughts think instruction instructions preference preferences requirement
    requirements decide decided decision want wanted wrote note notes rule rules""".split()
    + [part for word in "看法 想法 意见 要求 问题 内容 情况 决定 偏好 规定".split() for part in (word, *word)]
)

"""The clauses of a lookup's note."""

PHRASES = {
    "sentence": ("{clauses:Clauses}.", "{clauses:clauses}。"),
    "messages": ("{count:# message|# messages}", "{count:,} 条消息"),
    "messages-or-more": ("{count:,} messages or more", "至少 {count:,} 条消息"),
    "over-messages": ("over {count:,} messages", "{count:,} 多条消息"),
    # Found
    "found": ("found {amount}", "找到 {amount}"),
    "found-in-periods": (
        "found {count:# message|# messages} in {periods:# period|# periods}",
        "找到 {count:,} 条消息，分布在 {periods:,} 个时段",
    ),
    "found-related": ("{amount} may be related, without holding these exact words", "{amount}措辞不同，但可能相关"),
    "showing": ("showing {count:,}", "这里显示 {count:,} 条"),
    "only-in-project": ("only the project {name} was searched", "只搜索了 {name} 项目"),
    # Faded
    "how-to-see-faded": ("with includeExpired", "传入 includeExpired "),
    "how-to-see-faded@cli": ("with --include-expired", "加上 --include-expired "),
    "how-to-see-faded@page": ("with “Include faded”", "打开“包含已淡出的”"),
    "also-faded": (
        "{count:# faded message|# faded messages} can be seen too, {how}",
        "另有 {count:,} 条已淡出，{how}就能看到",
    ),
    "best-has-faded": (
        "the best match has faded, and these are weaker; see {amount} that faded {how}",
        "最匹配的一条已经淡出，这些都不如它；{how}就能看到淡出的 {amount}",
    ),
    "only-faded": (
        "the matches have faded, being older than {days:# day|# days}; see {amount} {how}",
        "匹配的消息都超过了 {days:,} 天，已经淡出；{how}就能看到这 {amount}",
    ),
    # Not found
    "no-match": (
        "nothing matches these words among {count:# stored message|# stored messages}",
        "已保存的 {count:,} 条消息里，没有和这些词匹配的",
    ),
    "no-match-within-filters": (
        "no stored message matches within these filters; the filters hid {count:# matching message|# matching messages}",
        "筛选范围内没有匹配的消息；范围之外有 {count:,} 条",
    ),
    "present-question-left-out": ("the message now being answered was not searched", "正在回答的这条消息不在搜索之列"),
    "try-also": (
        "it may have been put differently, so try again with `also`: the other language, synonyms, specific names",
        "当时也许是别的说法，可以用 `also` 带上另一种语言、近义词或具体名称再试",
    ),
    "try-also@cli": (
        "it may have been put differently, so try the other language or a synonym, or add them with --also",
        "当时也许是别的说法，可以换一种语言或近义词，也可以用 --also 一起搜",
    ),
    "try-also@page": (
        "it may have been put differently, so try the other language or a synonym",
        "当时也许是别的说法，可以换一种语言或近义词试试",
    ),
    "try-other-words": (
        "try one distinctive word, or list a day or a session",
        "可以只用一个最特别的词再试，或者按日期、会话翻一翻",
    ),
    "words-occur-nowhere": ("these words occur nowhere: {words}", "这些词没有出现过：{words}"),
    "session-unknown": ("no session has the id {name!r}", "没有 id 为“{name}”的会话"),
    "project-unknown": ("no project is known as {name!r}", "没有叫“{name}”的项目"),
    "with-nearest-names": ("{unknown}; the nearest: {names}", "{unknown}；最接近的是 {names}"),
    "nothing-stored": (
        "nothing is stored yet; logs were looked for in {roots}",
        "还没有保存任何消息；查找日志的位置是 {roots}",
    ),
    "no-logs-at": ("there are no logs at {roots}", "{roots} 下没有日志"),
    # What could not be seen
    "could-not-look": ("could not look: {cause}", "暂时查不了：{cause}"),
    "nothing-so-far": ("nothing matched so far, but {reason}", "目前没有匹配的，不过{reason}"),
    "may-be-more": ("there may be more, for {reason}", "结果可能不全，因为{reason}"),
    "logs-being-read": ("logs are still being read; try again in a moment", "日志还在读取中，请稍后再试"),
    "logs-held-up": ("new logs could not be read: {cause}", "新的日志读不进来：{cause}"),
    "logs-to-retry": (
        "{count:# log|# logs} could not be read just now, and will be tried again",
        "有 {count:,} 个日志一时读不了，稍后会重试",
    ),
    "index-being-rebuilt": ("the index is being rebuilt after an upgrade", "升级后的索引还在重建"),
    "logs-unreadable": (
        "{count:# log is|# logs are} unreadable, in whole or part (see `echod status`)",
        "有 {count:,} 个日志全部或部分无法读取（详见 `echod status`）",
    ),
    "history-in-segments": (
        "the history that DSH keeps in .segments/sessions.sqlite is not read",
        "DSH 存在 .segments/sessions.sqlite 里的历史不会被读取",
    ),
    "config-limits": ("the config limits what is read ({settings})", "配置限制了读取范围（{settings}）"),
}

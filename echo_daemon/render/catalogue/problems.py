"""What went wrong, and what to do about it."""

_EXPORTS = "the ZIP, folder or JSON file of a data export from ChatGPT, Claude, Gemini or DeepSeek"
_EXPORTS_ZH = "ChatGPT、Claude、Gemini 或 DeepSeek 导出的 ZIP、文件夹或 JSON 文件"
_TAKEOUT = "in Google Takeout choose My Activity, then only Gemini Apps, and set its format to JSON"
_TAKEOUT_ZH = "请在 Google Takeout 里选“我的活动”，只勾选 Gemini Apps，并把格式设为 JSON"

PHRASES = {
    # Joining
    "verbatim": ("{text}", "{text}"),
    "clauses": ("{clauses:clauses}", "{clauses:clauses}"),
    "at": ("{place}: {problem}", "{place}：{problem}"),
    "at-line": ("line {line}: {problem}", "第 {line} 行：{problem}"),
    "at-item": ("item {item}: {problem}", "第 {item} 项：{problem}"),
    "bug": (
        "echod hit a bug ({kind} at {place}); please report it",
        "echod 遇到了程序错误（{kind}，位于 {place}），欢迎反馈",
    ),
    # The system's complaints
    "os-missing": ("No such file or directory", "文件或文件夹不存在"),
    "os-denied": ("Permission denied", "没有权限"),
    "os-in-the-way": ("a file is in the way of a folder", "本该是文件夹的地方被一个文件占了"),
    "os-a-folder": ("Is a directory", "这是一个文件夹"),
    "os-full": ("No space left on device", "磁盘空间不足"),
    "os-read-only": ("Read-only file system", "文件系统是只读的"),
    "os-too-many-files": ("Too many open files", "打开的文件太多"),
    "os-link-loop": ("Too many levels of symbolic links", "符号链接绕成了环"),
    # Keys and values
    "key-unknown": ("unknown key", "没有这个键"),
    "key-missing": ("Field required", "必须提供"),
    "keys-expected": ("expected keys and values", "应当是一组键和值"),
    "value-too-small": ("Input should be greater than or equal to {least}", "不能小于 {least}"),
    "value-too-large": ("Input should be less than or equal to {most}", "不能大于 {most}"),
    "value-too-long": ("too long; the most is {most:,}", "太长了，上限是 {most:,}"),
    "value-empty": ("it cannot be empty", "不能为空"),
    "value-not-a-choice": ("expected one of {choices}", "只能是 {choices} 之一"),
    "value-of-wrong-type": ("expected a valid {type}", "类型不对，应当是 {type}"),
    "value-invalid": ("{detail}", "取值不对（{detail}）"),
    # The config
    "config-not-toml": ("{path} is not TOML in UTF-8: {detail}", "{path} 不是 UTF-8 编码的 TOML（{detail}）"),
    "pattern-invalid": (
        "redaction.patterns.{number} is not an RE2 pattern: {detail}",
        "redaction.patterns.{number} 不是合法的 RE2 表达式（{detail}）",
    ),
    "pattern-matches-all": (
        "redaction.patterns.{number} matches the empty text, and so every message",
        "redaction.patterns.{number} 能匹配空文本，会命中每一条消息",
    ),
    "turned-off": (
        "echo-daemon is turned off; set `enabled = true` in {file}",
        "echo-daemon 已关闭，请在 {file} 里设置 `enabled = true`",
    ),
    # The store
    "data-folder-unusable": ("the data folder {folder} cannot be used: {cause}", "数据目录 {folder} 无法使用：{cause}"),
    "store-is-newer": (
        "a newer echod has written this store; upgrade this one, and restart the daemon",
        "这个数据库已被更新版本的 echod 写过，请升级并重启守护进程",
    ),
    "store-locked": (
        "another process has locked the store in {folder}; try again when it is done",
        "{folder} 里的数据库被另一个进程锁住了，请等它结束后再试",
    ),
    "store-in-use": ("another process is using the store", "另一个进程正在使用数据库"),
    "store-damaged": (
        "the store in {folder} is damaged ({detail}); run `echod doctor --repair`",
        "{folder} 里的数据库已损坏（{detail}），请运行 `echod doctor --repair`",
    ),
    "store-damaged@page": (
        "the store in {folder} is damaged ({detail}); run `echod doctor` in a terminal",
        "{folder} 里的数据库已损坏（{detail}），请在终端里运行 `echod doctor`",
    ),
    "store-unusable": (
        "the store in {folder} cannot be used ({detail}); run `echod doctor`",
        "{folder} 里的数据库无法使用（{detail}），请运行 `echod doctor`",
    ),
    "disk-full": (
        "the disk that holds {folder} is full; free some space and nothing will be lost",
        "{folder} 所在的磁盘满了；腾出空间即可，不会丢数据",
    ),
    "disk-refuses-writes": (
        "the disk that holds {folder} takes no more, being full or at a quota; free some space and nothing will be lost",
        "{folder} 所在的磁盘写不进去，可能是满了或到了配额；腾出空间即可，不会丢数据",
    ),
    "not-yet-erased": (
        "the text is deleted, but its bytes are not yet erased from {path} ({cause}); "
        "the daemon will finish that, or run `echod scan`",
        "文字已删除，但还没有从 {path} 里彻底抹掉（{cause}）；守护进程会接着完成，也可以运行 `echod scan`",
    ),
    # Logs
    "log-message-too-long": ("a message is over 8 MB and was left out", "有一条消息超过 8 MB，已跳过"),
    "log-row-not-json": ("a row is not valid JSON and was left out", "有一行不是合法的 JSON，已跳过"),
    "log-damaged-from": ("damaged from byte {byte} on", "从第 {byte} 字节起已损坏"),
    "log-damaged-at": (
        "damaged at byte {byte}; what comes before and after was read",
        "第 {byte} 字节处已损坏，前后的内容都已读取",
    ),
    "log-without-header": ("not a DSH log: it has no session header", "不是 DSH 的日志：缺少会话头"),
    "worker-killed": (
        "a worker was killed; what was read is kept, and `echod scan` reads the rest",
        "一个工作进程被终止了；已读的内容都在，运行 `echod scan` 可以读完剩下的",
    ),
    # Lookups
    "zone-unknown": (
        "unknown time zone {name!r}; use a name such as Asia/Shanghai",
        "不认识时区“{name}”，请写成 Asia/Shanghai 这样的名称",
    ),
    "date-unreadable": (
        "cannot read {typed!r} as a date; try 2027-01-02, 1月2日, yesterday or 3d",
        "看不懂日期“{typed}”，可以写成 2027-01-02、1月2日、昨天或 3d",
    ),
    "date-ambiguous": (
        "{typed!r} is ambiguous: which number is the month? Write it as 2027-01-02 or 1月2日",
        "分不清“{typed}”里哪个数字是月份，请写成 2027-01-02 或 1月2日",
    ),
    "since-after-until": (
        "since ({since}) is later than until ({until})",
        "开始时间（{since}）晚于结束时间（{until}）",
    ),
    "no-current-session": (
        'session: "{given}" needs a caller that has one; name the session instead',
        "这里没有“当前会话”，请把“{given}”换成会话 id",
    ),
    "no-current-project": (
        'project: "{given}" needs a caller that has one; name the project instead',
        "这里没有“当前项目”，请把“{given}”换成项目的名称或路径",
    ),
    "session-ambiguous": (
        "more than one session begins with {prefix!r}; give more of its id",
        "以“{prefix}”开头的会话不止一个，请多给几位",
    ),
    "not-a-message-id": (
        "{given!r} is not a message id: give at least {digits} of its hex digits",
        "“{given}”不是消息 id，至少要给出它开头的 {digits} 位十六进制数",
    ),
    "message-id-ambiguous": (
        "more than one message id begins with {prefix}; give more of it",
        "以 {prefix} 开头的消息 id 不止一个，请多给几位",
    ),
    "no-such-message": ("no stored message has the id {id}", "没有 id 为 {id} 的消息"),
    "cursor-invalid": (
        "cursor: pass the cursor of an earlier reply, unchanged",
        "cursor 不对，请原样传入上一页给出的值",
    ),
    # Forgetting
    "match-empty": ("match is empty, and would match every message", "要匹配的文字是空的，那样会命中每一条消息"),
    "nothing-to-forget-named": (
        "say what to forget: ids, match, session, project, before or expired",
        "请指明要遗忘什么：ids、match、session、project、before 或 expired",
    ),
    "nothing-to-forget-named@cli": (
        "say what to forget: ids, --match, --session, --project, --before or --expired",
        "请指明要遗忘什么：消息 id、--match、--session、--project、--before 或 --expired",
    ),
    # Importing
    "nothing-typed-in": ("{path} holds no message that you typed", "{path} 里没有你输入过的消息"),
    "message-too-long": ("message {id} is over 8 MB", "消息 {id} 超过 8 MB"),
    "row-without-time": ("row {row} has no usable time", "第 {row} 条记录没有可用的时间"),
    "not-the-old-plugins": (
        "{path} is not a readable dsh-memory-echo database ({detail})",
        "{path} 不是可读的 dsh-memory-echo 数据库（{detail}）",
    ),
    "our-export-reshaped": (
        "this looks like a reformatted `echod export`, which must have one record on each line",
        "这像是被重新排版过的 `echod export` 文件，它必须每行一条记录",
    ),
    "not-an-export-line": (
        "not a record of `echod export` in JSON and UTF-8",
        "不是 `echod export` 导出的记录（应为 UTF-8 的 JSON）",
    ),
    "record-malformed": ("{file}: record {record} is malformed", "{file}：第 {record} 条记录格式不对"),
    "turn-malformed": (
        "{file}: a turn of record {record} is malformed; its other turns were kept",
        "{file}：第 {record} 条记录里有一轮格式不对，其余各轮已保留",
    ),
    "file-unreadable": ("{file} cannot be read: {cause}", "{file} 无法读取：{cause}"),
    "file-unreadable-past": (
        "{file} cannot be read past record {record}: {cause}",
        "{file} 在第 {record} 条记录之后无法读取：{cause}",
    ),
    "file-not-json": ("{path} is not JSON ({detail})", "{path} 不是 JSON（{detail}）"),
    "file-too-large": ("it is far over the size limit", "文件远远超出了大小上限"),
    "json-cut-short": ("the file is cut short", "文件不完整"),
    "json-broken": ("it is not JSON ({detail})", "不是合法的 JSON（{detail}）"),
    "not-json": ("it is not JSON in UTF-8", "不是 UTF-8 编码的 JSON"),
    "not-utf8": ("it is not UTF-8", "不是 UTF-8 编码"),
    "conversation-too-long": ("one conversation is over 64 million characters", "有一段对话超过了 6400 万个字符"),
    "zip-too-deep": (
        "{file} lies too many ZIPs deep; unpack the outer one",
        "{file} 套在太多层 ZIP 里，请先解开最外层",
    ),
    "zip-broken": (
        "{file} is not a whole, unencrypted ZIP ({detail}); download it again",
        "{file} 不完整或被加密了（{detail}），请重新下载",
    ),
    "export-is-gzip": (
        "{path} is a .tgz or .gz; unpack it and give the folder, or export as a ZIP",
        "{path} 是 .tgz 或 .gz 文件，请解压后给出文件夹，或者改用 ZIP 导出",
    ),
    "export-too-large": (
        "{path} is past the limit of {files:,} files or 8 GB of JSON; give it in parts",
        "{path} 超出了 {files:,} 个文件或 8 GB JSON 的上限，请分批导入",
    ),
    "export-only-links": (
        "this is Claude's list of download links, which holds no chats; "
        "download conversations-000.zip and memories-000.zip from it, and give those",
        "这只是 Claude 的下载链接清单，里面没有对话；请按清单下载 conversations-000.zip 和 memories-000.zip，再导入它们",
    ),
    "export-is-html": (
        "{path} is HTML, which cannot be read; for Gemini, " + _TAKEOUT,
        "{path} 是 HTML，无法读取；如果来自 Gemini，" + _TAKEOUT_ZH,
    ),
    "export-only-gems": (
        "{path} holds only Gems, and no chats; " + _TAKEOUT,
        "{path} 里只有 Gem，没有对话；" + _TAKEOUT_ZH,
    ),
    "export-expected": ("{problem} (expected " + _EXPORTS + ")", "{problem}（需要的是 " + _EXPORTS_ZH + "）"),
    "export-without-chats": ("{path} holds no chats; give " + _EXPORTS, "{path} 里没有对话，请提供 " + _EXPORTS_ZH),
    "exported-but": ("all that is stored was exported, but {reason}", "已保存的内容都导出了，不过{reason}"),
    # Recovery
    "not-a-recovery-code": (
        "{typed!r} is not a recovery code: one has 20 letters, no I or O, like {example}",
        "“{typed}”不是恢复码：恢复码是 20 个字母，不含 I 和 O，形如 {example}",
    ),
    "no-such-record": ("there is no record {code} in {folder}", "{folder} 里没有 {code} 这条记录"),
    "record-damaged": (
        "the record {path} is damaged ({cause}); delete it, or restore it from a copy",
        "记录 {path} 已损坏（{cause}），请删除它，或者从备份恢复",
    ),
    "no-log-of-session": (
        "no log of the session {name!r} was found in {folder}",
        "{folder} 里找不到会话“{name}”的日志",
    ),
    "nothing-to-pack": ("this conversation has no messages to pack yet", "这段对话还没有可以打包的消息"),
    # Excerpts
    "root-missing": ("root: name the project's folder", "请用 root 指明项目文件夹"),
    "root-not-absolute": ("root: give an absolute path", "root 必须是绝对路径"),
    "project-folder-missing": ("the project folder {folder} does not exist", "项目文件夹 {folder} 不存在"),
    "excerpt-size": (
        "text: an excerpt is 1 to {bytes:,} bytes, and not only spaces",
        "摘录不能是空白，也不能超过 {bytes:,} 字节",
    ),
    "no-such-excerpt": ("there is no excerpt {id!r} in {path}", "{path} 里没有摘录“{id}”"),
    "revision-stale": (
        "the revision is stale: that excerpt is now at revision {revision}; search again first",
        "版本号过时了：这条摘录现在是第 {revision} 版，请先重新搜索",
    ),
    "excerpts-full": (
        "{path} is full ({records:,} records or {bytes:,} bytes); "
        "delete an excerpt, or raise recall.max_records or recall.max_bytes",
        "{path} 已满（上限是 {records:,} 条或 {bytes:,} 字节），请删掉一些摘录，或调大 recall.max_records、recall.max_bytes",
    ),
    "excerpts-unreadable": (
        "{path} cannot be read ({cause}), so it was left untouched",
        "{path} 无法读取（{cause}），没有改动它",
    ),
    "excerpts-not-a-list": (
        "{path} is not a list of excerpts, so it was left untouched",
        "{path} 不是摘录列表，没有改动它",
    ),
    "excerpts-a-link": (
        "{path} is a link or a special file, so it was left untouched",
        "{path} 是链接或特殊文件，没有改动它",
    ),
    # Long-term memory
    "memory-size": (
        "a key has 1 to {key} characters, and a value 1 to {value:,}",
        "键的长度应为 1 到 {key} 个字符，内容应为 1 到 {value:,} 个字符",
    ),
    "no-such-memory": ("there is no memory with the id {id}", "没有 id 为 {id} 的记忆"),
    "nothing-to-edit": ("give a new key, a new value, or both", "请给出新的键或新的内容"),
    "key-then-value": (
        'give a key and then its value; put a key of several words in "quotes"',
        "请先写键，再写内容；键里有空格时要加引号",
    ),
    "memories-too-large": (
        "{path} is over 64 MB; for a chat export, use `echod memory migrate`",
        "{path} 超过 64 MB；如果它是聊天记录的导出，请用 `echod memory migrate`",
    ),
    "no-memories-in": ("{path} holds no JSON list of {{key, value}}", "{path} 里没有 {{key, value}} 形式的 JSON 列表"),
    "not-a-key-and-value": ('expected {{"key": …, "value": …}}', '应当是 {{"key": …, "value": …}}'),
    "nothing-to-migrate-in": (
        "{path} holds no message that you typed, and no memory",
        "{path} 里既没有你输入过的消息，也没有记忆",
    ),
    "migration-not-open": (
        "migration {id} is not under way; it may have been cancelled",
        "迁移 {id} 不在进行中，可能已经取消了",
    ),
    "model-not-asked": (
        "the model could not be asked ({detail}); nothing was stored",
        "没能请求到模型（{detail}），什么也没有保存",
    ),
    "model-reply-malformed": (
        "the model's reply was not a JSON list of keys and values, so nothing was stored",
        "模型的回复不是由键和内容组成的 JSON 列表，什么也没有保存",
    ),
    "upload-held-forgotten": (
        "the uploaded copy held messages that you forgot, so it was deleted",
        "上传的副本里有你已遗忘的消息，所以删掉了",
    ),
    # The daemon and the doors
    "already-serving": ("another echod is already serving {folder}", "已经有一个 echod 在为 {folder} 服务了"),
    "daemon-unreachable": (
        "db_dir was changed, or the socket was deleted; start the daemon again",
        "db_dir 变了，或者套接字被删了，请重新启动守护进程",
    ),
    "socket-folder-foreign": (
        "{folder} belongs to another user, so the socket cannot go there; change db_dir",
        "{folder} 属于别的用户，不能在那里创建套接字，请修改 db_dir",
    ),
    "helper-ended": (
        "a process of the daemon's ended early; if echod was upgraded, run `echod setup`",
        "守护进程的一个子进程提前退出了；如果刚升级过 echod，请运行 `echod setup`",
    ),
    "request-too-large": ("a request may be at most 1 MB", "请求不能超过 1 MB"),
    "request-not-json": ("a request is one line of JSON in UTF-8", "请求应当是一行 UTF-8 编码的 JSON"),
    "request-not-an-object": (
        "a request is one JSON object, whose id is a string or an integer",
        "请求应当是一个 JSON 对象，id 为字符串或整数",
    ),
    "request-incomplete": ('a request has "jsonrpc": "2.0" and a "method"', '请求里要有 "jsonrpc": "2.0" 和 "method"'),
    "no-such-method": ("there is no method {name!r}", "没有“{name}”这个方法"),
    "no-such-tool": ("there is no tool {name!r}", "没有“{name}”这个工具"),
    "no-such-slash-command": (
        "there is no command /{name}; run `echod setup` again",
        "没有 /{name} 这个命令，请重新运行 `echod setup`",
    ),
    "body-size": ("expected 1 byte to {megabytes:,} MB", "内容不能为空，也不能超过 {megabytes:,} MB"),
    "upload-cut-short": ("the upload was cut short", "上传中断了"),
    # The command line
    "stopped": ("stopped; nothing was changed", "已停止，没有做任何改动"),
    "nobody-to-confirm": (
        "nobody is there to confirm, so nothing was changed; pass --yes",
        "没有人可以确认，所以没有做任何改动；请加上 --yes",
    ),
    "project-or-here": ("give --project or --here, not both", "--project 和 --here 只能选一个"),
    "forget-needs-values": (
        "--session, --project and --before need a value",
        "--session、--project 和 --before 的值不能为空",
    ),
    "too-long-to-store": ("a message over 8 MB is not stored at all", "超过 8 MB 的消息不会被保存"),
    "all-needs-jsonl": (
        "--all is for importing again, which needs --format jsonl",
        "--all 导出的内容是用来再导入的，只能配合 --format jsonl",
    ),
    "not-a-migration-id": (
        "after --cancel, give the number that `echod memory migrate` shows, or nothing",
        "--cancel 后面请写 `echod memory migrate` 列出的编号，或者什么都不写",
    ),
    "usage-no-such-option": ("{complaint}", "没有 {option} 这个选项"),
    "usage-dash-text": ("{problem} (to search for it, put -- first)", "{problem}（要搜索它的话，请在前面加上 --）"),
    "usage-missing": ("{complaint}", "缺少参数 {name}"),
    "usage-invalid": ("{complaint}", "{name} 的值不对，用法见 `{command} --help`"),
    "usage-other": ("{complaint}", "命令或参数不对，用法见 `{command} --help`"),
}

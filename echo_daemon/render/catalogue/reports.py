"""What commands print, in a terminal and in DSH."""

PHRASES = {
    "reading": ("Reading {bar} {done:,.0f} of {total:,.0f} MB", "正在读取 {bar} {done:,.0f} / {total:,.0f} MB"),
    "skipped": ("Skipped: {problem}", "已跳过：{problem}"),
    "deleted": ("Deleted {what}.", "已删除 {what}。"),
    # Lookups
    "related": ("related", "可能相关"),
    "miss": ("{miss}: {note}", "{miss}：{note}"),
    "nearest": ("The nearest, though weak:", "最接近的几条（关联较弱）："),
    "next-page": ("{note} Next page: --cursor {cursor}", "{note}下一页：--cursor {cursor}"),
    "shown-session": ("Session  {id}  ({title})", "会话  {id}  ({title})"),
    "shown-folder": ("Folder   {folder}", "目录  {folder}"),
    "none": ("none", "无"),
    # Running
    "scanned": (
        "{added:# new message|# new messages}; {messages:,} stored, from {logs:# log|# logs}.",
        "新增 {added:,} 条消息；共保存 {messages:,} 条，来自 {logs:,} 个日志。",
    ),
    "status-daemon": ("Daemon      {state:clauses}", "守护进程  {state:clauses}"),
    "daemon-not-running": ("not running; lookups read the logs themselves", "未运行，查询时会自行读取日志"),
    "daemon-running": ("running (pid {pid})", "运行中（pid {pid}）"),
    "daemon-watching": ("running (pid {pid}), watching for changes", "运行中（pid {pid}），正在监听变化"),
    "daemon-polling": ("running (pid {pid}), polling for changes", "运行中（pid {pid}），正在轮询变化"),
    "daemon-outdated": (
        "it is version {theirs} and this is {ours}, so run `echod setup` to restart it",
        "它的版本是 {theirs}，而本程序是 {ours}，请运行 `echod setup` 重启它",
    ),
    "status-socket": ("Socket      {path}", "套接字    {path}"),
    "status-store": ("Store       {path}", "数据目录  {path}"),
    "status-problem": ("Messages    {problem}", "消息      {problem}"),
    "status-no-messages": ("Messages    0", "消息      0 条"),
    "status-messages": (
        "Messages    {count:,}, the newest from {newest}",
        "消息      {count:,} 条，最近一条在 {newest}",
    ),
    "status-logs": (
        "Logs        {count:,} in {folder}, {pending:,} pending",
        "日志      {count:,} 个，位于 {folder}，{pending:,} 个待读",
    ),
    "status-off": ("Turned off  `enabled` is false in the config", "已关闭    配置里的 `enabled` 是 false"),
    "status-unreadable": ("Unreadable  {path}: {reason}", "无法读取  {path}：{reason}"),
    "status-newer": (
        "New format  {path}: newer than this echod knows; read as far as it parses",
        "新格式    {path}：比这个 echod 认识的格式新，能解析的部分都已读取",
    ),
    "daemon-started": ("The daemon is running (pid {pid}).", "守护进程已在运行（pid {pid}）。"),
    "page-open": ("The page is at this address until you press Ctrl-C.", "页面就在上面的地址，按 Ctrl-C 关闭。"),
    "demo-following": (
        "The daemon is following {count} made-up conversations in {home}.",
        "守护进程正在跟踪 {home} 里 {count} 段虚构的对话。",
    ),
    "demo-key": (
        "A message with a made-up API key has just been typed. Over the socket, it is found with the key gone:",
        "刚刚有人输入了一条带着假 API key 的消息。通过套接字马上就能查到，而 key 已经去掉了：",
    ),
    "demo-over": (
        "The throwaway home is gone. `echod setup` does this for your own DSH.",
        "临时目录已经删除。运行 `echod setup`，就能给你自己的 DSH 用上。",
    ),
    # Privacy
    "forget-nothing": ("Nothing stored matches, so nothing was forgotten.", "没有匹配的消息，什么也没有遗忘。"),
    "forget-question": ("Forget {what}? This cannot be undone.", "要遗忘 {what}吗？此操作无法撤销。"),
    "forget-would": ("Would forget {what}.", "将会遗忘 {what}。"),
    "forget-done": ("Forgot and erased {what}.", "已遗忘并抹除 {what}。"),
    "titles": ("{count:# session title|# session titles}", "{count:,} 个会话标题"),
    "both": ("{one} and {other}", "{one}和 {other}"),
    "backup-deleted": (
        "Deleted the backup {path}, which could hold them too.",
        "备份 {path} 里也可能有这些文字，已一并删除。",
    ),
    "still-in-logs": (
        "DSH's own logs still hold the words; echod never changes those:",
        "DSH 自己的日志里还有这些文字，echod 从不改动它们：",
    ),
    "still-in-recovery": (
        "These recovery records still hold them (`echod recovery delete CODE`):",
        "这些恢复记录里还有（可用 `echod recovery delete CODE` 删除）：",
    ),
    "still-in-excerpts": (
        "These excerpts still hold them (`echod recall delete ID`):",
        "这些摘录里还有（可用 `echod recall delete ID` 删除）：",
    ),
    "still-in-memories": (
        "These long-term memories still hold them (`echod memory delete ID`):",
        "这些长期记忆里还有（可用 `echod memory delete ID` 删除）：",
    ),
    "and-more": ("and {count:,} more (--json lists all)", "还有 {count:,} 项（--json 会列出全部）"),
    "excerpt-in": ("{id} in {path}", "{id}（位于 {path}）"),
    "excerpts-perhaps-in": ("perhaps {path}, which could not be read", "可能还有 {path}，它无法读取"),
    "not-all-read": (
        "The config keeps some logs unread. What they hold is not forgotten, and would be read if that changed.",
        "按配置，有些日志没有读取。那里的内容不算被遗忘，配置放宽后仍会读进来。",
    ),
    "secrets-found": (
        "DSH's own logs still hold these credentials, so rotate them. "
        "Patterns cannot catch everything, so the list may be incomplete.",
        "DSH 自己的日志里还留着这些凭据，建议尽快更换。规则不可能识别出所有凭据，这份清单可能不全。",
    ),
    "secrets-none": (
        "No credential was noticed. Patterns cannot catch everything, so the list may be incomplete.",
        "没有发现凭据。不过规则不可能识别出所有凭据，仍可能有遗漏。",
    ),
    "redaction-would": (
        "Redaction would change {count:# row|# rows}; {of:# message|# messages} stored.",
        "脱敏将改动 {count:,} 条记录；共保存了 {of:,} 条消息。",
    ),
    "redaction-done": (
        "Redaction changed {count:# row|# rows}; {of:# message|# messages} stored.",
        "脱敏改动了 {count:,} 条记录；共保存了 {of:,} 条消息。",
    ),
    "go-ahead": ("{plan} Go ahead? This cannot be undone.", "{plan}要继续吗？此操作无法撤销。"),
    # Moving
    "markdown-title": ("What I said", "我说过的话"),
    "imported": (
        "Added {added:,} of {read:# message|# messages} from {format}.",
        "从 {format} 读到 {read:,} 条消息，新增 {added:,} 条。",
    ),
    "imported-faded": (
        "{count:,} of them are past valid_until and have faded already: "
        "search with --include-expired, or set retention_days = 0.",
        "其中 {count:,} 条已过 valid_until，一导入就淡出了：搜索时请加 --include-expired，或者设置 retention_days = 0。",
    ),
    "imported-excluded": ("{count:,} belong to excluded projects.", "{count:,} 条属于已排除的项目。"),
    "imported-others": (
        "Also {forgotten:# forgotten id|# forgotten ids} and {memories:# memory|# memories}.",
        "另有 {forgotten:,} 个已遗忘的 id 和 {memories:,} 条记忆。",
    ),
    "imported-unreadable": ("{count:,} could not be read.", "有 {count:,} 处无法读取。"),
    # Recovery
    "recovery-code": ("Recovery code: {code}", "恢复码：{code}"),
    "recovery-packed": ("Packed {count:# message|# messages}.", "已打包 {count:,} 条消息。"),
    "recovery-omitted": (
        "{count:# message|# messages} from the middle did not fit recovery.max_record_bytes.",
        "受 recovery.max_record_bytes 限制，中间的 {count:,} 条没有放进去。",
    ),
    "recovery-shortened": (
        "{count:# very long one was|# very long ones were} shortened.",
        "有 {count:,} 条太长，已截短。",
    ),
    "recovery-how": ("In a new conversation, type: /recovery memory {code}", "在新对话里输入：/recovery memory {code}"),
    "recovery-newest": ("The newest {shown} of {total}.", "共 {total} 条，这是最近的 {shown} 条。"),
    "recovery-damaged": ("{code}  damaged", "{code}  已损坏"),
    "recovery-none": ("No recovery records yet.", "还没有恢复记录。"),
    "recovery-folder": (
        "Chosen by {chosen_by}; {state}; {count:# record|# records}.",
        "由{chosen_by}决定；{state}；{count:,} 条记录。",
    ),
    "chosen-by-config": ("recovery.dir in the config", "配置里的 recovery.dir "),
    "chosen-by-default": ("the default", "默认值"),
    "writable": ("writable", "可写"),
    "not-writable": ("not writable", "不可写"),
    "warning": ("Warning: {warning}.", "注意：{warning}。"),
    "records-loose": (
        "its permissions are loose ({mode}), and records are plain text; chmod 700 it",
        "这个文件夹的权限太宽（{mode}），而记录是明文的，请对它执行 chmod 700",
    ),
    "recovery-already-here": ("{code} is already in this conversation.", "{code} 已经在这段对话里了。"),
    "recovery-restored": (
        "Restored {loaded} of {total} messages from {code}.",
        "已从 {code} 恢复 {loaded} 条消息（共 {total} 条）。",
    ),
    # Excerpts
    "excerpt": ("{id}  revision {revision}  {role}  {saved}", "{id}  第 {revision} 版  {role}  {saved}"),
    "excerpts-none": ("No excerpt matches.", "没有匹配的摘录。"),
    # Long-term memory
    "origin-manual": ("manual", "手动"),
    "origin-migrated": ("migrated", "迁移"),
    "memory-none-fits": ("No memory fits.", "没有对得上的记忆。"),
    "memory-count": ("{count:# memory|# memories}. {recall}", "共 {count:,} 条记忆。{recall}"),
    "memory-page": (
        "{count:# memory|# memories}, page {page} of {pages}. {recall}",
        "共 {count:,} 条记忆，第 {page} / {pages} 页。{recall}",
    ),
    "recall-on": ("Recall is on.", "召回已开启。"),
    "recall-off": ("Recall is off.", "召回已关闭。"),
    "memories-deleted": ("Deleted {count:# memory|# memories}.", "已删除 {count:,} 条记忆。"),
    "memories-imported": (
        "Added {added:,} of {read:# memory|# memories}.",
        "读到 {read:,} 条记忆，新增 {added:,} 条。",
    ),
    "memories-added": ("added {count:# memory|# memories}", "新增 {count:,} 条记忆"),
    "own-memories-taken": (
        "{count:# memory|# memories} had been added from the export's own list",
        "此前已从导出文件自带的记忆里新增 {count:,} 条",
    ),
    "migration-facts": (
        "Took {count:# memory|# memories} from the export's own list.",
        "从导出文件自带的记忆里取了 {count:,} 条。",
    ),
    "migration-started": (
        "What you typed in {count:# recent conversation|# recent conversations} will be sent, redacted, to your DSH "
        "model at your next message there. It keeps at most 10 memories, and no transcript.\n"
        "`echod memory migrate` shows the result, and `echod memory migrate --cancel {id}` calls it off.",
        "你下次在 DSH 里发消息时，最近 {count:,} 段对话中你说的话会先脱敏，再交给 DSH 的模型。最多留下 10 条记忆，不保留对话原文。\n"
        "用 `echod memory migrate` 查看结果，用 `echod memory migrate --cancel {id}` 取消。",
    ),
    "migration-started@dsh": (
        "What you typed in {count:# recent conversation|# recent conversations} will be sent, redacted, to your DSH "
        "model next. It keeps at most 10 memories, and no transcript.\n"
        "`/memory migrate` shows the result, and `/memory migrate --cancel {id}` calls it off.",
        "最近 {count:,} 段对话中你说的话会先脱敏，再交给 DSH 的模型。最多留下 10 条记忆，不保留对话原文。\n"
        "用 `/memory migrate` 查看结果，用 `/memory migrate --cancel {id}` 取消。",
    ),
    "job-waiting": ("pending, until your next message in DSH", "等你在 DSH 里发下一条消息"),
    "job-running": ("with the model now", "模型正在处理"),
    "job-done": ("done", "已完成"),
    "job-failed": ("failed", "失败"),
    "job-cancelled": ("cancelled", "已取消"),
    "jobs-none": (
        "No export is pending. Name one, or drop a ZIP into {inbox}.",
        "没有待处理的导出文件。可以指定一个，或者把 ZIP 放进 {inbox}。",
    ),
    # Slash commands
    "plugin-unavailable": (
        "unavailable: the echod daemon did not answer, so nothing could be looked up or changed. "
        "Draw no conclusion from this. `echod doctor` shows what is wrong.",
        "echod 守护进程没有响应，所以什么也没查、什么也没改。运行 `echod doctor` 可以看到原因。",
    ),
    "slash-recovery": ("Carry a conversation into a new one", "把对话带到新会话"),
    "slash-recovery-usage": (
        "/recovery create [note]   pack this conversation and get a code\n"
        "/recovery memory CODE     continue it here; add -n or --no-summary to skip the summary\n"
        "/recovery list            the newest 10\n"
        "/recovery delete CODE     delete one\n"
        "/recovery where           the folder that they are kept in",
        "/recovery create [备注]   打包这段对话，得到一个恢复码\n"
        "/recovery memory 恢复码   在这里接着聊；加 -n 或 --no-summary 可以不做总结\n"
        "/recovery list            最近的 10 条\n"
        "/recovery delete 恢复码   删除一条\n"
        "/recovery where           记录存放的位置",
    ),
    "slash-memory": ("Long-term memory", "长期记忆"),
    "slash-memory-usage": (
        '/memory add KEY VALUE          remember something; put a key of several words in "quotes"\n'
        "/memory list [WORDS] [PAGE]    what is remembered\n"
        "/memory edit ID VALUE          change its value\n"
        "/memory rename ID KEY          change its key\n"
        "/memory delete ID…             delete some\n"
        "/memory on | off               whether memories are recalled\n"
        "/memory match TEXT             what a message would recall\n"
        "/memory import FILE            add a JSON list of {{key, value}}; `echod memory export` writes one\n"
        "/memory migrate FILE           take memories from a ChatGPT, Claude, Gemini or DeepSeek export. What you\n"
        "                               typed in its recent conversations is sent, redacted, to your model\n"
        "/memory migrate [--cancel ID]  how that is going, or call it off",
        "/memory add 键 内容              记住一件事；键里有空格时要加引号\n"
        "/memory list [关键词] [页码]     看看记住了什么\n"
        "/memory edit 编号 内容           修改内容\n"
        "/memory rename 编号 键           修改键\n"
        "/memory delete 编号…             删除记忆\n"
        "/memory on | off                 开启或关闭召回\n"
        "/memory match 一句话             看看这句话会召回什么\n"
        "/memory import 文件              导入 {{key, value}} 形式的 JSON 列表，比如 `echod memory export` 的输出\n"
        "/memory migrate 文件             从 ChatGPT、Claude、Gemini 或 DeepSeek 的导出文件里提取记忆；\n"
        "                                 你在近期对话里说的话会先脱敏，再交给你的模型\n"
        "/memory migrate [--cancel 编号]  查看进度，或者取消",
    ),
}

"""What setup, uninstall and doctor say."""

PHRASES = {
    # Setup
    "would-read": ("Would read {count:# log|# logs} in {folder}.", "将读取 {folder} 里的 {count:,} 个日志。"),
    "would-write": ("Would write {path}", "将写入 {path}"),
    "wrote": ("Wrote {path}", "已写入 {path}"),
    "plugin-added": (
        "DSH has the memory_echo tool, /recovery and /memory from its next start.",
        "DSH 下次启动后，就有 memory_echo 工具以及 /recovery、/memory 命令了。",
    ),
    "service-installed": ("Installed {path}, which starts it at every login.", "已安装 {path}，每次登录都会自动启动。"),
    "daemon-answers": ("The daemon answers (pid {pid}).", "守护进程已就绪（pid {pid}）。"),
    "no-service-manager": (
        "No service manager is running here, so the plugin starts the daemon whenever it finds none.",
        "这里没有运行服务管理器，所以插件会在需要时自己启动守护进程。",
    ),
    "no-service-wanted": (
        "No service was asked for, so the plugin starts the daemon whenever it finds none.",
        "按你的要求没有安装服务，插件会在需要时自己启动守护进程。",
    ),
    "first-scan": (
        "Read {logs:# log|# logs}: {messages:# message|# messages}, {added:,} of them new.",
        "读取了 {logs:,} 个日志，共 {messages:,} 条消息，其中 {added:,} 条是新的。",
    ),
    "first-scan-unreadable": (
        "{count:,} could not be read in full; `echod status` names them.",
        "有 {count:,} 个没能完整读取，`echod status` 会列出它们。",
    ),
    "first-scan-span": (
        "They span {first} to {last}, in {projects:# project|# projects}:",
        "时间从 {first} 到 {last}，涉及 {projects:,} 个项目：",
    ),
    "first-scan-faded": (
        "{live:,} are live and {expired:,} have faded; --include-expired finds those.\n"
        "To change that, set retention_days (now {days}; 0 never fades), auto_scan_days or exclude in {file}.",
        "{live:,} 条可以直接搜到，{expired:,} 条已经淡出，加 --include-expired 才能搜到。\n"
        "想调整的话，请在 {file} 里设置 retention_days（现在是 {days}，0 表示永不淡出）、auto_scan_days 或 exclude。",
    ),
    "patch-does-not-parse": (
        "{path} does not parse, so nothing was changed: {detail}",
        "{path} 解析失败，所以没有做任何改动（{detail}）",
    ),
    "patch-not-a-list": (
        "{path} is not a YAML list, so nothing was changed",
        "{path} 不是 YAML 列表，所以没有做任何改动",
    ),
    "command-failed": ("`{command}` failed: {detail}", "`{command}` 执行失败：{detail}"),
    "not-installed": ("{program} is not installed", "没有安装 {program}"),
    "exit-status": ("exit status {status}", "退出码 {status}"),
    "daemon-silent": (
        "the daemon does not answer; run `echod serve` to see why",
        "守护进程没有响应，运行 `echod serve` 可以看到原因",
    ),
    "daemon-will-not-stop": ("the daemon (pid {pid}) will not stop", "守护进程（pid {pid}）停不下来"),
    # The plugins that we replace
    "rival": (
        "{name} is installed too, and shadows {shadows}.\nTo remove it, {steps:clauses}; {data}.",
        "还装着 {name}，它会占用 {shadows}。\n移除方法：{steps:clauses}；{data}。",
    ),
    "rival-with-settings": (
        "{rival}\nOur settings that match its own: {settings}.",
        "{rival}\n与它的设置相对应的是：{settings}。",
    ),
    "rival-setting": ("{key} (it has {value})", "{key}（它设的是 {value}）"),
    "rival-remove-package": ("run `{command}`", "运行 `{command}`"),
    "rival-remove-entry": ("delete its entry from {path}", "从 {path} 里删掉它的条目"),
    "rival-echo-data": ("`echod import` brings its messages over", "`echod import` 可以把它的消息搬过来"),
    "rival-recovery-data": ("its codes keep working", "它生成的恢复码照样能用"),
    "rival-recall-data": ("its .dsh-recall folders are used as they are", "它的 .dsh-recall 文件夹会被原样沿用"),
    "rival-migration-data": (
        "`echod memory import` takes its entries as a JSON list of {{key, value}}",
        "把它的条目写成 {{key, value}} 形式的 JSON 列表，就能用 `echod memory import` 导入",
    ),
    # Uninstall
    "purge-list": ("These will be deleted:", "将删除这些文件："),
    "purge-question": (
        "Delete them? Messages whose logs are gone, and long-term memory, cannot be got back.",
        "要删除吗？日志已经不在的消息和长期记忆都找不回来。",
    ),
    "removed": ("Removed {what}", "已移除 {what}"),
    "plugin-entry": ("the plugin's entry in {path}", "{path} 里的插件条目"),
    "daemon-stopped": ("Stopped the daemon.", "守护进程已停止。"),
    "purged": ("Deleted echod's data.", "echod 的数据已删除。"),
    "data-remains": (
        "Your data remains; `echod uninstall --purge` deletes it:",
        "你的数据还在，用 `echod uninstall --purge` 可以删除：",
    ),
    "restart-dsh": (
        "A DSH that is running keeps the tools' names until it is restarted.",
        "正在运行的 DSH 要重启之后，这些工具的名字才会消失。",
    ),
    "left-alone": ("Left as they are:", "这些没有动："),
    "left-logs": ("DSH's logs, in {folder}", "DSH 的日志，位于 {folder}"),
    "left-config": ("your config, {file}", "你的配置 {file}"),
    "left-records": (
        "recovery records, in {folder} (dsh-recovery-memory shares the folder)",
        "恢复记录，位于 {folder}（dsh-recovery-memory 也用这个文件夹）",
    ),
    "left-excerpts": ("excerpts, in each project's .dsh-recall folder", "摘录，位于各项目的 .dsh-recall 文件夹"),
    "left-program": (
        "the program itself, which goes with the tool that installed it",
        "程序本身，请用当初安装它的工具卸载",
    ),
    # Doctor
    "verdict-ok": ("ok     ", "正常   "),
    "verdict-note": ("note   ", "提示   "),
    "verdict-failed": ("failed ", "异常   "),
    "check-config": ("config      ", "配置        "),
    "check-permissions": ("permissions ", "权限        "),
    "check-database": ("database    ", "数据库      "),
    "check-logs": ("logs        ", "日志        "),
    "check-daemon": ("daemon      ", "守护进程    "),
    "check-service": ("service     ", "服务        "),
    "check-plugin": ("plugin      ", "插件        "),
    "check-rival": ("rival       ", "同类插件    "),
    "fix": ("Fix: {fix}", "办法：{fix}"),
    "fix-setup": ("run `echod setup`", "运行 `echod setup`"),
    "fix-config": (
        "correct {file}; config.example.toml lists the keys",
        "请改正 {file}，可用的键见 config.example.toml",
    ),
    "config-default": ("none, so the defaults hold", "没有配置文件，使用默认值"),
    "config-off": ("echo-daemon is turned off", "echo-daemon 已关闭"),
    "fix-enable": ("set `enabled = true` in {file}", "在 {file} 里设置 `enabled = true`"),
    "permissions-ok": ("only you can read the data", "只有你能读取这些数据"),
    "permissions-loose": ("other users can reach {paths}", "其他用户也能访问 {paths}"),
    "database-none": ("there is none yet", "还没有创建"),
    "fix-scan": ("run `echod scan`", "运行 `echod scan`"),
    "database-ok": ("{path} is sound", "{path} 完好"),
    "database-damaged": ("the store in {folder} is damaged ({detail})", "{folder} 里的数据库已损坏（{detail}）"),
    "fix-repair": (
        "run `echod doctor --repair`, which keeps all that can be read, and a copy of the damaged file",
        "运行 `echod doctor --repair`，它会保住所有还能读出的内容，并留一份损坏文件的副本",
    ),
    "database-repaired": (
        "repaired: saved {messages:# message|# messages} and {memories:# memory|# memories}, "
        "and read {added:,} more from the logs; {backup}",
        "已修复：保住了 {messages:,} 条消息和 {memories:,} 条记忆，又从日志读回 {added:,} 条；{backup}",
    ),
    "backup-kept": ("the old file is {path}", "旧文件在 {path}"),
    "backup-erased": ("the old file held forgotten text, and was deleted", "旧文件里有已遗忘的文字，已经删除"),
    "fix-disk": ("check the owner of {path}, and the disk", "请检查 {path} 的所有者和磁盘状态"),
    "erasure-owed": ("some deleted text is not yet erased from the files", "有些已删除的文字还没有从文件里彻底抹掉"),
    "fix-log": (
        "mend its permissions or restore it from a backup; or move it away, which keeps what was read",
        "请修正它的权限或从备份恢复；也可以把它移走，已读的内容会保留",
    ),
    "fix-segments": (
        "turn that storage off in DSH, or upgrade echod once it can read it",
        "请在 DSH 里关掉这种存储方式，或者等 echod 支持后再升级",
    ),
    "logs-none": ("none in {folder}", "{folder} 里没有日志"),
    "fix-no-logs": (
        "talk to DSH, or set DSH_HOME or sessions_root",
        "先和 DSH 聊几句，或者设置 DSH_HOME、sessions_root",
    ),
    "logs-ok": ("{count:,} in {folder}", "{count:,} 个，位于 {folder}"),
    "daemon-ok": ("it answers on {socket}", "在 {socket} 上正常响应"),
    "daemon-version": ("it is version {theirs}, and this is {ours}", "它的版本是 {theirs}，而本程序是 {ours}"),
    "daemon-hung": ("process {pid} does not answer", "进程 {pid} 没有响应"),
    "fix-restart": ("run `echod setup`, which restarts it", "运行 `echod setup` 重启它"),
    "service-not-running": ("the service is installed, but is not running", "服务已安装，但没有运行"),
    "fix-see-why": (
        "run `echod setup`, or `echod serve` to see why",
        "运行 `echod setup`，或者用 `echod serve` 查看原因",
    ),
    "daemon-on-demand": ("not running; the plugin starts it with DSH", "未运行；DSH 启动时插件会拉起它"),
    "daemon-absent": ("not running; commands read the logs themselves", "未运行；命令会自行读取日志"),
    "service-differs": ("{path} is not what setup would write now", "{path} 和 setup 现在会写入的内容不一样"),
    "fix-unless-edited": ("unless you edited it, run `echod setup`", "如果不是你自己改的，请运行 `echod setup`"),
    "service-absent": ("not installed", "未安装"),
    "service-impossible": ("no service manager is running here", "这里没有运行服务管理器"),
    "plugin-absent": ("not added to DSH", "还没有加到 DSH 里"),
    "plugin-disabled": ("cordis.patch.yml disables it", "在 cordis.patch.yml 里被禁用了"),
    "fix-plugin-disabled": ("remove `disabled: true` from its entry", "去掉它条目里的 `disabled: true`"),
    "plugin-stale": ("missing or out of date: {paths}", "缺失或已过时：{paths}"),
    "fix-patch": ("correct that file; DSH does not start while it is wrong", "请改正那个文件，否则 DSH 无法启动"),
    "plugin-ok": ("added to DSH, and up to date", "已加到 DSH 里，且是最新的"),
}

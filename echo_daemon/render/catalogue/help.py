"""`--help` in Chinese, paragraph by paragraph. The English stands with each command, where typer reads it."""

CHINESE = {
    # Typer's own words
    "Usage: ": "用法：",
    "Example: ": "示例：",
    "Arguments": "参数",
    "Options": "选项",
    "Commands": "命令",
    "[default: ": "[默认：",
    "[required]": "[必填]",
    "[env var: ": "[环境变量：",
    "Show this message and exit.": "显示这段帮助。",
    "Install completion for the current shell.": "为当前 shell 安装自动补全。",
    "Show completion for the current shell, to copy it or customize the installation.": "输出当前 shell 的补全脚本。",
    # Everywhere
    "Memory for DeepSeek Harness: what you said, in your own words.": "DeepSeek Harness 的记忆：你说过的话，一字不改。",
    "Use this config file.": "使用这个配置文件。",
    "Show the version.": "显示版本号。",
    "Print the result as one JSON document.": "把结果输出为一个 JSON 文档。",
    "Do not ask.": "不再询问。",
    "Show what would happen, and change nothing.": "只显示会发生什么，不做任何改动。",
    # Lookups
    "Find what you said. With no text, list the newest.": "查找你说过的话；不给文字就列出最近的。",
    "Text that begins with a dash goes after two: echod query -- --no-verify": (
        "要搜的文字以短横线开头时，前面加两个短横线：echod query -- --no-verify"
    ),
    "Keywords, or a whole question.": "关键词，或者一整句问题。",
    "Another way in which you may have put it. Up to five.": "你当时可能用的另一种说法，最多五个。",
    "Only messages that contain every word; no related ones.": "只要包含全部关键词的消息，不要只是相关的。",
    "Only the last N x 24 hours.": "只看最近 N x 24 小时。",
    "From this date on: 2027-01-02, 1月2日, yesterday, 3d.": "从这一天起，如 2027-01-02、1月2日、昨天、3d。",
    "Up to and including this date.": "到这一天为止（含当天）。",
    "Only this project, by folder or by name.": "只看这个项目，写路径或名称都行。",
    "Only this repository, with its worktrees.": "只看当前仓库及其 worktree。",
    "Only this session; `last` is the one last typed in.": "只看这个会话；last 表示最近输入过的那个。",
    "At most this many.": "最多显示这么多条。",
    "Also the messages that have faded.": "连已淡出的消息一起查。",
    "Which come first.": "先显示新的还是旧的。",
    "Read on from an earlier page.": "接着上一页往下看。",
    "Everything that you said on one day, oldest first.": "按先后列出你某一天说过的所有话。",
    "today, yesterday, 昨天, 2027-01-02": "今天、昨天、yesterday、2027-01-02",
    "How many messages in each period, with samples.": "按时段统计消息数，并给出几条示例。",
    "The calendar period.": "按天、周还是月统计。",
    "One whole message, with its session and folder.": "显示一条完整的消息，以及它所在的会话和目录。",
    "A message's id, or its start.": "消息的 id，写开头几位即可。",
    "Also N of your messages on each side.": "同时显示你在它前后各说的 N 条。",
    "Only the exact text.": "只输出原文。",
    # Running
    "Read whatever is new in DSH's logs, once.": "把 DSH 日志里的新内容读一遍。",
    "What is stored, how fresh it is, and which logs are unreadable.": "查看存了多少、是否最新、哪些日志读不了。",
    "Run the daemon: follow the logs and answer on the socket.": "运行守护进程：跟踪日志，并在套接字上应答。",
    "Start it in the background, and return.": "放到后台运行，然后返回。",
    "Offer the tools to Claude Code, Codex, Cursor and others, over stdio.": (
        "通过 stdio 向 Claude Code、Codex、Cursor 等提供工具。"
    ),
    "Browse and manage it all on a local page.": "在本地页面上浏览和管理。",
    "Open a browser, or only print the URL.": "打开浏览器，或者只打印地址。",
    "See it work, in a throwaway home. It needs no DSH, and touches nothing of yours.": (
        "在临时目录里演示一遍；不需要 DSH，也不碰你的数据。"
    ),
    # Installing
    "Read your history, start the daemon, and add the plugin to DSH. Safe to repeat, and needed after an upgrade.": (
        "读取历史、启动守护进程，并给 DSH 装上插件；可以重复运行，升级后需要再运行一次。"
    ),
    "Run the daemon at every login.": "每次登录时自动运行守护进程。",
    "Stop the daemon, and remove the service and the plugin.": "停止守护进程，移除服务和插件。",
    "Also delete what echod has stored.": "连 echod 保存的数据一起删除。",
    "Check the config, permissions, store, logs, daemon, service and plugin. Each failure names its fix.": (
        "检查配置、权限、数据库、日志、守护进程、服务和插件，并给出解决办法。"
    ),
    "Rebuild a damaged store from what can be saved.": "用还能读出的内容重建损坏的数据库。",
    # Privacy
    "Erase messages for good. Several conditions must all hold.": "永久抹除消息；给出多个条件时须同时满足。",
    "Messages, by id.": "按 id 指定消息。",
    "Those that contain every word of this.": "包含其中每个词的消息。",
    "Those of this session.": "这个会话里的消息。",
    "Those of this project.": "这个项目里的消息。",
    "Those said before this date.": "这一天之前的消息。",
    "Those that have faded.": "已经淡出的消息。",
    "When and where you pasted a credential, by kind and never by value.": "列出你何时何地贴过凭据，只显示种类，不显示内容。",
    "Redact stored rows with the config's own patterns.": "用配置里的自定义规则给已保存的内容脱敏。",
    "Print what would be stored of the text on standard input.": "从标准输入读一段文字，显示它会被存成什么样。",
    # Moving
    "Print every stored message, faded ones too, oldest first.": "按先后输出所有保存的消息，包括已淡出的。",
    "Also forgotten ids and long-term memory, for moving.": "连同已遗忘的 id 和长期记忆，用于搬家。",
    "JSON Lines to import, or Markdown to read.": "JSON Lines 用来导入，Markdown 用来阅读。",
    "Add your messages from `echod export`, dsh-memory-echo, ChatGPT, Claude, Gemini or DeepSeek.": (
        "从 echod export、dsh-memory-echo、ChatGPT、Claude、Gemini 或 DeepSeek 导入你的消息。"
    ),
    "By default, the dsh-memory-echo plugin's database.": "默认是 dsh-memory-echo 插件的数据库。",
    # Meaning
    "Search by meaning, with a model that runs on this machine.": "按语义搜索，模型在本机运行。",
    "Fetch the model, and find messages by what they mean too. It also mends a damaged model.": "获取模型并开启语义搜索；模型损坏时也用它修复。",
    "Take the model's files from this folder, not its hub.": "从这个文件夹取模型文件，不联网下载。",
    "Search by words alone, and delete the model and all vectors.": "只按字面搜索，并删除模型和所有向量。",
    "Whether it is on, and how many messages wait for it.": "查看是否已开启，以及还有多少消息等待处理。",
    # Recovery
    "Carry a conversation into a new one.": "把对话带到新会话。",
    "Pack a session and print its code.": "打包一个会话，并输出它的恢复码。",
    "A note to know it by.": "方便辨认的备注。",
    "It may be closed, or have crashed.": "已关闭或崩溃的会话也可以。",
    "Print the block that restores a conversation, for any agent.": "输出用来恢复对话的文本，任何智能体都能用。",
    "In any case, with or without its dashes.": "不分大小写，带不带短横线都行。",
    "The newest codes.": "列出最近的恢复码。",
    "How many.": "显示多少条。",
    "Delete a record.": "删除一条记录。",
    "The folder of records, and which setting chose it.": "显示记录存放的位置，以及它由哪项设置决定。",
    # Excerpts
    "Excerpts saved in this project's folder.": "保存在当前项目里的摘录。",
    "Save a decision in this project.": "把一项决定存进当前项目。",
    "The excerpt.": "摘录的内容。",
    "Who said it: user, assistant, tool or system.": "是谁说的：user、assistant、tool 或 system。",
    "Where it was said.": "出自哪个会话。",
    "Search this project's excerpts. With no words, list the newest.": "搜索当前项目的摘录；不给关键词就列出最近的。",
    "Words that must all occur.": "必须全部出现的词。",
    "How many, up to 50.": "显示多少条，最多 50。",
    "Delete an excerpt.": "删除一条摘录。",
    "The excerpt's id.": "摘录的 id。",
    "As search showed it.": "搜索结果里显示的版本号。",
    # Long-term memory
    "Long-term memory: who you are and how you work.": "长期记忆：你是谁，习惯怎么做事。",
    "Remember something. A key can have several values.": "记住一件事；同一个键可以有多条内容。",
    "Words that a message on the subject would contain.": "聊到这件事时，消息里会出现的词。",
    "What to remember.": "要记住的内容。",
    "What is remembered, newest first.": "列出记住的内容，新的在前。",
    "Only those with these words.": "只看含有这些词的。",
    "Which page.": "第几页。",
    "How many on a page.": "每页多少条。",
    "Change a memory.": "修改一条记忆。",
    "As the list shows it.": "列表里显示的编号。",
    "The new key.": "新的键。",
    "The new value.": "新的内容。",
    "Delete memories.": "删除记忆。",
    "As the list shows them.": "列表里显示的编号，可以写多个。",
    "Recall memories when a message fits them.": "消息和记忆对得上时就召回。",
    "Keep the memories, but recall none.": "保留记忆，但不再召回。",
    "Exactly what a message would recall.": "看看一句话究竟会召回什么。",
    "A message.": "一句话。",
    "Print every memory as a JSON list.": "把所有记忆输出为 JSON 列表。",
    "Add memories from a file.": "从文件导入记忆。",
    "A JSON list of {key, value}.": "{key, value} 形式的 JSON 列表。",
    "Take memories from a ChatGPT, Claude, Gemini or DeepSeek export.": (
        "从 ChatGPT、Claude、Gemini 或 DeepSeek 的导出文件里提取记忆。"
    ),
    "What you typed in its recent conversations goes, redacted, to your DSH model at your next message there.": (
        "你下次在 DSH 里发消息时，近期对话里你说的话会先脱敏，再交给 DSH 的模型。"
    ),
    "A ZIP, folder or JSON file. Without one, show what is pending.": "ZIP、文件夹或 JSON 文件；不给就显示待处理的任务。",
    "Call off the job whose number follows, or else all that are pending.": "取消后面编号对应的任务；不写编号就全部取消。",
}

"""Search by meaning."""

PHRASES = {
    "meaning-offer": (
        "Also search by meaning, across Chinese and English? It downloads a {download} MB model, of which {kept} MB is kept, and runs on this machine.",
        "要同时按语义搜索吗？中英文可以互相搜到。需要下载 {download} MB 的模型（转换后占 {kept} MB），全程在本机运行。",
    ),
    "meaning-fetching": (
        "Fetching {model}: {download} MB, into the hub's cache unless it is there already. Our copy then takes {kept} MB.",
        "正在获取 {model}：共 {download} MB，会下载到模型仓库的缓存里（已有则跳过），转换后的副本占 {kept} MB。",
    ),
    "meaning-is-off": (
        "Search by meaning is off; `echod meaning on` turns it on.",
        "语义搜索未开启，可以用 `echod meaning on` 开启。",
    ),
    "meaning-is-ready": ("Search by meaning is on, for every message.", "语义搜索已开启，覆盖全部消息。"),
    "meaning-is-working": (
        "Search by meaning is on; {count:# message waits|# messages wait} for it.",
        "语义搜索已开启，还有 {count:,} 条消息等待处理。",
    ),
    "meaning-needs-daemon": (
        "The daemon does that in the background, and is not running; `echod setup` starts it.",
        "这由守护进程在后台完成，但它现在没有运行，可以用 `echod setup` 启动。",
    ),
    "status-meaning": ("Meaning     {state}", "语义      {state}"),
    "check-meaning": ("meaning     ", "语义搜索    "),
    # In a lookup's note
    "meaning-not-used": ("only words were compared, for {cause}", "这次只按字面搜索了，因为{cause}"),
    "meaning-starting": ("the model for search by meaning is still starting", "语义搜索的模型还在启动"),
    "meaning-pending": (
        "{count:# message is|# messages are} not yet searched by meaning, only by words",
        "还有 {count:,} 条消息暂时只能按字面搜索",
    ),
    # Problems
    "meaning-extra-missing": (
        "search by meaning needs the extra `meaning`; install echod again as '.[meaning]', from its folder",
        "语义搜索需要可选组件 `meaning`，请在 echod 的源码目录里用 '.[meaning]' 重新安装",
    ),
    "fix-meaning-extra": (
        "pipx install --force '.[meaning]', or `echod meaning off`",
        "运行 pipx install --force '.[meaning]'，或者 `echod meaning off`",
    ),
    "meaning-model-unusable": (
        "the model in {folder} is missing, damaged or out of date; `echod meaning on` mends it",
        "{folder} 里的模型缺失、损坏或已过时，运行 `echod meaning on` 可以修复",
    ),
    "fix-meaning-model": ("run `echod meaning on`", "运行 `echod meaning on`"),
    "meaning-not-fetched": (
        "the model could not be fetched from {hub} ({detail}); set HF_ENDPOINT to a mirror, or download it yourself and pass --from DIR",
        "没能从 {hub} 获取模型（{detail}）；可以把 HF_ENDPOINT 设为镜像地址，或者自己下载后用 --from 指定文件夹",
    ),
    "meaning-file-missing": (
        "{folder} has no {name}; it should hold the files of {model}",
        "{folder} 里没有 {name}，这里应当放 {model} 的文件",
    ),
    "meaning-file-differs": (
        "{path} is not the file of {model} that echod expects; delete it and download it again",
        "{path} 不是 echod 需要的 {model} 文件，请删除后重新下载",
    ),
}

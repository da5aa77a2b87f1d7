"""The everyday words of programming, each with its usual translations and abbreviations.

It is no dictionary. It only lets the commonest of them point to a message, when nobody has sent other wordings.
"""

from collections import defaultdict
from functools import cache

from echo_daemon.text.tokens import pairs, stem

_ENTRIES = """
    access 访问, account 账号 账户, alert alarm 告警 报警, animation 动画, api endpoint 接口,
    approve review 审核 审批 评审, architecture 架构, async 异步, audio 音频, authentication auth 认证 鉴权,
    automatic auto 自动, backend 后端, backup 备份, baseline 基线, batch 批量, branch 分支, browser 浏览器,
    budget 预算, build 构建 打包, button 按钮, cache 缓存, cancel 取消, certificate cert 证书,
    chart plot figure 图表, class 类名, client 客户端, cluster 集群, color colour 颜色, column field 字段,
    command 命令, comment 注释, commit 提交, compatible 兼容, compile 编译, component 组件,
    compress compression 压缩, concurrency concurrent 并发, config configuration 配置, conflict 冲突,
    connection 连接, container 容器, cost 成本 费用, coverage 覆盖率, crash 崩溃 闪退, customer 客户, daily 每天,
    database db 数据库, dataset 数据集, date 日期, deadline 截止, deadlock 死锁, debug 调试, default 默认,
    delete remove 删除, dependency deps 依赖, deploy deployment 部署 上线, device 设备, directory folder 目录 文件夹,
    disk 硬盘 磁盘, docs documentation 文档, domain 域名, download 下载, duplicate 重复, email 邮件, encoding 编码,
    encrypt encryption 加密, environment env 环境, error 报错 错误, evaluation eval 评测 评估, exception 异常,
    experiment 实验, expire expiry 过期, export 导出, fail failure 失败, file 文件, filter 过滤 筛选, firmware 固件,
    font 字体, format 格式, framework 框架, frontend 前端, function 函数, gateway 网关, gpu 显卡, header 请求头,
    hour 小时, icon 图标, idempotent 幂等, image picture 图片 镜像, import 导入, index 索引, install 安装,
    inventory stock 库存, invoice 发票, job task 任务, kubernetes k8s, language 语言, latency delay 延迟,
    layout 布局, license licence 许可证, limit 上限 限制, link 链接, localization l10n i18n 本地化 国际化,
    log logging 日志, login 登录, memory 内存, menu 菜单, merge 合并, message 消息, metric 指标,
    migrate migration 迁移, minute 分钟, model 模型, module 模块, money amount 金额, monitor monitoring 监控,
    naming 命名, network 网络, node 节点, notification notify 通知, offline 离线, optimize optimise 优化, order 订单,
    page 页面, pagination 分页, paper 论文, parameter argument 参数, partition 分区, password 密码, path 路径,
    payment 支付, performance perf 性能, permission 权限, phone mobile 手机, plugin 插件, port 端口,
    price pricing 价格 定价, priority 优先级, privacy 隐私, process 进程, production prod 生产 线上, protocol 协议,
    proxy 代理, query 查询, queue 队列, random 随机, refactor 重构, refund 退款, release 发布 发版, report 报表 报告,
    repository repo 仓库, request 请求, restart reboot 重启, restore recovery 恢复, retention retain 保留,
    retry 重试, rollback revert 回滚, route routing 路由, sample sampling 采样 样本, schedule scheduler 调度 定时,
    screen 屏幕, screenshot 截图, script 脚本, search 搜索, security 安全, server 服务器, service 服务,
    signature 签名, size 大小 体积, snapshot 快照, sort 排序, speed 速度, staging 预发, status 状态, storage 存储,
    style 样式 风格, subscription 订阅, sync 同步, template 模板, test 测试, theme 主题, thread 线程, threshold 阈值,
    throttle 限流, timeout 超时, timezone 时区, traffic 流量, train training 训练, transaction 事务,
    translate translation 翻译, update 更新, upgrade 升级, upload 上传, user 用户, validate validation 校验,
    variable 变量, version 版本, video 视频, vulnerability 漏洞, weekend 周末, weekly 每周, weight 权重"""


def _token(word: str) -> str:
    """Under which a query has it: its stem, or its first two characters."""
    return stem(word) if word.isascii() else pairs(word)[0]


@cache
def _entries_by_token() -> dict[str, list[tuple[str, list[str]]]]:
    found = defaultdict(list)
    for entry in map(str.split, _ENTRIES.split(",")):
        for word in entry:
            found[_token(word)].append((word, [other for other in entry if _token(other) != _token(word)]))
    return found


def equivalents(token: str, folded_query: str) -> tuple[str, list[str]] | None:
    """The word of a query that begins with this token, if it is listed, and the other words for it."""
    listed = _entries_by_token().get(token, ())
    return next(((word, others) for word, others in listed if word.isascii() or word in folded_query), None)

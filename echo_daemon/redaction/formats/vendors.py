"""Credentials that their shape gives away, wherever they stand."""

from collections.abc import Iterator

from echo_daemon.redaction.patterns import regex
from echo_daemon.redaction.rule import LONG_RUN, Matches, Rule, Span, captured_if
from echo_daemon.redaction.values.lookalikes import is_literal
from echo_daemon.redaction.values.randomness import is_random

_START = r"(?:\b|\\[nrt]|%[23][0-9A-F])"  # also just after an escape, as in JSON or a URL
_URL = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"
_NAME_IN_ONE_CASE = regex("[A-Z_]+ | [a-z_-]+")
_BASE64_SO_FAR = regex(r"(?<=[A-Za-z0-9+/\n]{24}[+/\n]) [A-Za-z0-9+/]{16}")
_LONG_TAIL, _SHORT_TAIL = 36, 20  # a prefix can run to several words, so the end of a token is judged alone too


def _has_random_body(token: str) -> bool:
    short_tail = token[-_SHORT_TAIL:]
    tails = (token, token[-_LONG_TAIL:], short_tail, short_tail.replace("-", "").replace("_", ""))
    return any(is_random(tail) and is_literal(tail) for tail in tails) and not _NAME_IN_ONE_CASE.fullmatch(token)


def _random_tokens(text: str, matches: Matches) -> Iterator[Span]:
    """A prefix of three letters turns up by chance in enough base64."""
    for start, end in captured_if(_has_random_body)(text, matches):
        if not _BASE64_SO_FAR.match(text, start):
            yield start, end


def _shape(kind: str, shape: str, example: str, near_miss: str, trigger: str | None = None) -> Rule:
    return Rule(kind, f"{_START}({shape})", f"用«{example}»试试", near_miss, captured_if(is_literal), trigger)


def _prefix(kind: str, prefixes: str, example: str, near_miss: str) -> Rule:
    """A prefix that words can have too, so what follows it has to look random."""
    pattern = rf"{_START}((?:{prefixes}){_URL}{{16,}}(?:[.+/]{_URL}{{6,}})*(?:=+[0-9A-F]*)?)"
    return Rule(kind, pattern, f"用«{example}»试试", near_miss, _random_tokens)


def _webhook(address: str, example: str, near_miss: str) -> Rule:
    pattern = rf"(?:{address})({_URL}{{16,}}(?:/{_URL}{{16,}})*)"
    return Rule("webhook", pattern, example, near_miss, captured_if(_has_random_body))


RULES = (
    _shape("jwt", rf"eyJ{_URL}{{8,}}(?:\.{_URL}*){{1,3}}\.{_URL}+", "eyJ{a17}.eyJ{a40}.{a43}", "eyJ starts a JWT"),
    _prefix("api-key", "sk-|sk_|rk_(?:live|test)_|ak-|xai-|pplx-|gsk_|nvapi-|r8_|fw_|csk-|tvly-|fc-|app-|ms-|key-",
            "sk-{h32}", "sk-learn-compatible-estimators"),
    _shape("gh-token", rf"gh[pousr]_{_ALNUM}{{20,}}|github_pat_\w{{20,}}", "ghp_{a36}", "ghp_ is the prefix"),
    _prefix("gitlab-token", "gl(?:pat|dt|rt|ptt|cbt|oas|ft|soat|agent)-|GR1348941",
            "glpat-{a20}", "glpat-tokens-expire-yearly"),
    _shape("aws-key", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b", "AKIA{u16}", "ASIAPACIFIC"),
    _shape("google-key", rf"AIza{_URL}{{30,}}|GOCSPX-{_URL}{{20,}}|ya29\.[\w.-]{{20,}}\w|1//0{_URL}{{30,}}",
           "AIza{a35}", "AIza keys"),
    _prefix("slack-token", r"xox[abeoprs]-|xapp-|xoxe\.xox[bp]-", "xoxb-{d12}-{a24}", "xoxb-your-token-goes-here"),
    _shape("telegram-token", rf"(?:bot)?[0-9]{{8,10}}:AA{_URL}{{30,}}", "{d10}:AA{a33}", "1700000000:AAPL"),
    _shape("discord-token", rf"{_ALNUM}{{24,28}}\.{_URL}{{6}}\.{_URL}{{32,}}",
           "M{a23}.{a6}.{a38}", "Models.Orders.Create", LONG_RUN),
    _shape("sendgrid-key", rf"SG\.{_URL}{{16,}}\.{_URL}{{16,}}", "SG.{a22}.{a43}", "SG.Client.send"),
    _shape("aliyun-key", rf"LTAI{_ALNUM}{{12,}}|STS\.{_ALNUM}{{20,}}", "LTAI{a20}", "LTAI开头"),
    _shape("tencent-key", rf"AKID{_ALNUM}{{28,}}", "AKID{a32}", "AKID开头"),
    _shape("volcengine-key", rf"AK[LT][TP]{_URL}{{18,}}", "AKLT{a43}", "AKLT开头"),
    _shape("baidu-key", rf"bce-v3/ALTAK-{_ALNUM}+/{_ALNUM}+|ALTAK{_URL}{{16,}}|24\.[0-9a-f]{{32}}\.[0-9.-]+[0-9]",
           "bce-v3/ALTAK-{a21}/{h40}", "bce-v3/docs"),
    _shape("zhipu-key", rf"[0-9a-f]{{32}}\.{_ALNUM}{{16}}\b", "{h32}.{a16}", "/cache/{h32}.json", LONG_RUN),
    _shape("dingtalk-secret", "SEC[0-9a-f]{40,}", "SEC{h64}", "SECTION"),
    _shape("serverchan-key", rf"SCT[0-9]{{3,}}T{_ALNUM}{{16,}}", "SCT{d6}T{a24}", "SCTP"),
    _shape("airtable-token", rf"pat{_ALNUM}{{14}}\.[0-9a-f]{{64}}", "pat{a14}.{h64}", "pattern.findall", LONG_RUN),
    _shape("age-key", "AGE-SECRET-KEY-1[A-Z0-9]{40,}", "AGE-SECRET-KEY-1{u58}", "AGE-SECRET-KEY-1…"),
    _shape("twilio-key", r"SK[0-9a-f]{32}\b|[0-9a-f]{32}-us[0-9]{1,2}\b", "SK{h32}", "SKU12345", LONG_RUN),
    _shape("secret", r"(?:[A-Z0-9]{5}-){4,5}[A-Z0-9]{5}\b", "{u5}-{u5}-{u5}-{u5}-{u5}", "XXXXX-XXXXX-XXXXX-XXXXX-XXXXX",
           r"-[A-Z0-9][A-Z0-9]+-[A-Z0-9][A-Z0-9]+-[A-Z0-9][A-Z0-9]+-"),
    _shape("secret", r"(?:[0-9]{6}-){7}[0-9]{6}\b", "-".join(["{d6}"] * 8), "{d6}-{d6}", LONG_RUN),  # BitLocker
    _prefix(
        "vendor-token",
        r"npm_|pypi-|hf_|whsec_|do[opr]_v1_|shp(?:at|ca|pa|ss)_|lin_(?:api|oauth)_|ntn_|secret_|dckr_pat_|sbp_"
        r"|sb_secret_|hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.(?:\w{1,12}\.)?|PMAK-|NR(?:AK|II)-|gl(?:sa|c)_|sntry[su]_|sq0(?:atp|csp)-|ATATT"
        r"|ATBB|dapi|figd_|pul-|pscale_|rubygems_|tskey-|lsv2_|pcsk_|re_|rnd_|nfp_|fo1_|pat[_-]|xkeysib-|sq[upa]_|sl\."
        r"|cio|oy2|AKCp|EAA|HRKU-|jina_|ops_|vercel_|AT_|SWMTKN-",
        "hf_{a34}",
        "hf_hub_download_with_retries",
    ),
    _webhook(r"(?:open\.feishu\.cn|open\.larksuite\.com)/open-apis/bot/(?:v2/)?hook/",
             "https://open.feishu.cn/open-apis/bot/v2/hook/«{h32}»", "https://open.feishu.cn/open-apis/bot/v2/hook/"),
    _webhook(r"hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]+/){1,3}",
             "https://hooks.slack.com/services/T{u8}/B{u8}/«{a24}»", "https://hooks.slack.com/services/T0/B0/XXXXXXXXXXXXXXXXXX"),
    _webhook(r"discord(?:app)?\.com/api/(?:v[0-9]+/)?webhooks/[0-9]+/|/IncomingWebhook/|api\.day\.app/|hc-ping\.com/"
             r"|maker\.ifttt\.com/\S+/key/|/(?:web)?hooks?/(?:[a-z0-9_]{1,12}/){0,3}",
             "https://discord.com/api/webhooks/{d18}/«{a68}»", "src/hooks/useAuthenticatedSession"),
)  # fmt: skip

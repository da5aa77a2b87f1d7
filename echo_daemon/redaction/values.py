"""What a value looks like, apart from its context: random, a password, a placeholder, or a name."""

import re

# The letters that commonly follow each letter in English, pinyin and identifiers: about half of all pairs.
_FOLLOWERS = (
    "a:bcdfgiklmnoprstuvwxy b:aceijlorsuy c:acehiklmorstuy d:abdeilorsu e:abcdefgiklmnopqrstuvwxy f:aefilorstuy "
    "g:aeghilnorsu h:aeiortuy i:abcdefglmnoprstuvxz j:eisu k:aeilosuw l:acdeilopstuy m:abdeimopsu "
    "n:acdefgiklnopstuv o:abcdfgiklmnoprstuvw p:aeiloprstuy q:ilu r:acdefgiklmnoprstuvwy s:acefhiklmnopstuy "
    "t:acdefhilmoprstuy u:abcdefgilmnoprst v:aeio w:aehinorst x:ceipt y:aeinpstu z:aehio "
)
_COMMON_PAIRS = frozenset(entry[0] + follower for entry in _FOLLOWERS.split() for follower in entry[2:])
_CHUNKS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
SAMPLE = 256  # enough to judge any value by

HEX = re.compile(r"(?:0x)?(?:[0-9a-f]+|[0-9A-F]+)")
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
PUBLIC_PREFIX = re.compile(
    r"sha[0-9]+-|AAAA[BCE]|MIGfMA0|MIIBIjAN|MIICIjAN|MFkwEw|MCowBQ|pk_|age1|Qm\w{44}$|bafy|iVBOR|/9j/|R0lGOD"
)
_PLACEHOLDER = re.compile(
    r"""^(?:\$[{(]|\$[A-Za-z_][A-Za-z_:]*[0-9]?$|\$[0-9]$
    |%\(?\w+[%)]|\#?%[-0-9]*[sdxv](?:\W|$)|\{[{\w%]*[\w .}]*$|\{\{|\#\{
    |<[^>]*>?$|\[.*\]$|@\w+@$|__\w+__$|ENC[(\[])
    |\$\{|\*{3}|x{4}|\.{3}|…|•|\uffff|^(.)\1+$|^x+$
    |(?:^|[^a-z])(?:your|redacted|placeholder|todo|tbd|dummy|fake|example|sample|insert|replace)(?:[^a-z]|$)
    |^your|change[-_]?(?:me|it|this)|replace[-_]?me|[-_]here$|^(?:vault|op|arn|secretsmanager|env|file):""",
    re.I | re.X,
)
_NAME_OR_ALPHABET = re.compile(r"^[a-z]{1,12}[0-9]{0,4}(?:_[a-z]{1,12}[0-9]{0,4})+$|(?i:abcdefghijklmnopqrstuvwxyz)")
_PATH = re.compile(r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\][\w.@~-]|[a-z][a-z0-9+]*://")
_FILE_NAME = re.compile(r"[\w./@+-]+\.(?:[a-z]{1,6}|p12|mp[34]|7z|sqlite3|ps1|properties)(?::[0-9]+)*")
_ACRONYM = re.compile(
    r"(?:SHA|Sha)-?(?:1|224|256|384|512)"
    r"|(?:^|[a-z/_-])(?:AES|RSA|MD5|PKCS|ECDSA|UTF|[23M]FA|X509)(?:[0-9/_-]|[A-Z][a-z]{3}|$)"
    r"|OAuth|Base(?:32|64)|PBKDF2|Argon2|25519"
)
_TECHNICAL = re.compile(
    r"""(?:(?:sha|md|aes|rsa|des|hs|rs|es|ps|ed|x|p|secp|sm|pbkdf|argon|bcrypt|blake|chacha|poly|curve|pkcs|rfc|iso|utf
    |base|oauth|saml|tls|tlsv|ssl|sslv|http|ipv|wpa|fido|crc|u?int|float|python|py|java|jdk|node|php|mysql|postgres|pg
    |redis|ubuntu|centos|debian|win|windows|ios|android|chrome|gpt|log|cve|ora|err|error|amd|arm|ntlmv|gbk?|cl|o|v|k|i|e)
    [-_#]?[0-9][0-9.]*(?:[a-z]{1,3}[0-9]?)?(?:[-_/+.]|with|$)|[a-z]+(?:[-_/+.]|$))+""",
    re.I | re.X,
)


def is_word(chunk: str) -> bool:
    lower = chunk.lower()
    odd_pairs = sum(lower[i : i + 2] not in _COMMON_PAIRS for i in range(len(lower) - 1))
    return len(chunk) >= 3 and chunk.isalpha() and odd_pairs <= len(chunk) // 6


def word_share(value: str) -> float:
    """How much of the value reads as words: near 1 for identifiers and paths, near 0.15 for random text."""
    chunks = _CHUNKS.findall(value[:SAMPLE])
    return sum(len(chunk) for chunk in chunks if is_word(chunk)) / max(1, sum(map(len, chunks)))


def is_random(value: str, shortest: int = 12) -> bool:
    if len(value) < shortest or is_placeholder(value) or _NAME_OR_ALPHABET.search(value[:SAMPLE]):
        return False
    if HEX.fullmatch(value) or UUID.fullmatch(value):
        return not value.isdigit()
    longest_part = max(re.split(r"[-_./:]", value[:SAMPLE]), key=len)
    chunks = _CHUNKS.findall(longest_part)
    if len(longest_part) < min(8, shortest - 2) or (len(chunks) < 3 and not longest_part.isalpha()):
        return False
    # A short random value can hold a word by chance, but then it still changes case or class at every turn.
    return word_share(value) < (0.65 if len(chunks) > len(longest_part) / 2.7 else 0.5)


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value[:SAMPLE]))


def is_literal(value: str) -> bool:
    return not is_placeholder(value)


def is_path(value: str) -> bool:
    """A path, a URL or a file's name. Base64 can begin with a slash too, but has no words in it."""
    if _FILE_NAME.fullmatch(value[:SAMPLE]):
        return word_share(value) > 0.25 or len(value) < 12
    return bool(_PATH.match(value)) and (word_share(value) > 0.35 or "://" in value)


def is_technical_term(value: str) -> bool:
    """Such as AES-256-GCM, Argon2id or python3.11: letters and digits, but nobody's password."""
    if len(value) > 32 or not re.search("[0-9]", value):
        return False
    return bool(_ACRONYM.search(value) or (len(value) <= 24 and _TECHNICAL.fullmatch(value)))

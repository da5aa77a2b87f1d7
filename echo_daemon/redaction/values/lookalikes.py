"""What stands where a credential could, and is none: placeholders, references, paths and technical terms."""

from echo_daemon.redaction.patterns import any_of, regex
from echo_daemon.redaction.rule import HIDDEN
from echo_daemon.redaction.values.randomness import SAMPLE, is_random, word_share

_PLACEHOLDER_FORM = regex(r"""(?i)
      \$[{(] | \$[a-z_][a-z_:]*[0-9]?$ | \$[0-9]$ | \$(?-i:[A-Z0-9]+_[A-Z0-9_]+)$   # shell
    | %\(?\w+[%)] | \#?%[-0-9]*[sdxv](?:\W|$)                                      # batch files, printf
    | \{[{\w%]*[\w .}]*$ | \{\{ | \#\{ | @\w+@$ | __\w+__$                         # templates
    | <[^>]*(?:>|$) | \[.*\]$ | \{.*\}$                                                # to be filled in
    | ENC[(\[] | (?:vault|op|arn|secretsmanager|env|file): | projects/                     # kept elsewhere
    | ([^0-9a])\1+$ | x[-_x]*$                                                     # masked; 888888 is a password
    | 12345678-1234 | your | (?:my|the|some|new|old|a)[-_](?:password|secret|token|key)$
""")
_PLACEHOLDER_PART = regex(rf"""(?i)
      \$\{{ | \*{{3}} | x{{4}} | \.{{3}} | […•●{HIDDEN}]
    | (?<![a-z]) (?:your|redacted|placeholder|todo|tbd|dummy|fake|example|sample|insert|replace) (?![a-z0-9@\#!])
    | (?:change|replace)[-_]?(?:me|it|this) (?![0-9@\#!]) | [-_](?:here|xxx)$
    | (?:密码|密钥|口令|令牌)$ | [你您]的 | 自己 | 请 | 填 | 输入 | 改成 | 替换
    | 这里 | 此处 | 省略 | 脱敏 | 隐藏 | 同上
""")

PUBLIC_PREFIX = regex(r"""
      sha[0-9]+- | Qm\w{44}$ | bafy | \$(?:2[abxy]|[156y]|argon2i?d?|apr1)\$   # digests and password hashes
    | AAAA[BCE] | MIGfMA0 | MIIBIjAN | MIICIjAN | MFkwEw | MCowBQ | pk_ | age1  # public keys
    | bc1[qp] | npub1 | cosmos1 | addr1                                         # addresses on a blockchain
    | iVBOR | /9j/ | R0lGOD | UklGR | JVBER                                     # pictures and PDF in base64
""")

_PATH = regex(r"(?: ~ | \.{1,2} | [A-Za-z]: )? [/\\] [\w.@~-]")
_URL = regex(r"[a-z][a-z0-9+]*://")
_FILE_NAME = regex(r"(?![A-Z]\w*@) [\w./@+-]+ \. (?:[a-z]{1,6}|p12|mp[34]|7z|sqlite3|ps1|properties) (?::[0-9]+)*")
# Base64 can begin with a slash, and a key can end in a dot and some letters, but neither has words in it.
_LEAST_WORD_SHARE_OF_A_PATH = 0.35
_LEAST_WORD_SHARE_OF_A_FILE_NAME = 0.25
_LONGEST_CRYPTIC_FILE_NAME = 11  # such as `db.js`, and too short to be a key

_STANDARDS = any_of("""
    sha md ripemd hmacsha aes rsa des ed secp sm pbkdf argon bcrypt scrypt blake chacha poly curve pkcs rfc iso utf base
    oauth saml tlsv? sslv? http ipv wpa fido crc u?int float varchar ntlmv gbk? cve cwe ora err error errno pep
""")
_PRODUCTS = any_of("""
    python py java jdk node php mysql postgres pg redis ubuntu centos debian win windows ios android chrome gpt log
    amd arm vue react qwen llama cuda iphone cl v sklearn numpy torch
""")
_OTHER_TERMS = any_of("""
    (?:hs|rs|es|ps)(?:256|384|512) (?:es|vs)20[0-9]{2} v[0-9]+ py(?:thon)?3[0-9]+ (?:stm|esp)32[a-z][0-9]+
    ubuntu(?:16|18|20|22|24)04 b64(?:enc|dec) x509 [23m]fa x86 x64 i386 i18n k[38]s e2e p256 sect[0-9]+
    (?:chrome|firefox|safari|edge)[0-9]+ imagenet[0-9]+ cifar[0-9]+
""")
_TECHNICAL_TERM = regex(rf"""(?i)
    (?: (?:[a-z]+[-_/+.])*?                                     # words before it
        (?: {_STANDARDS} [-_\#]? [0-9][0-9.]*+                  # AES-256, RFC7519
          | {_PRODUCTS} [-_]? [0-9]{{1,2}}+ (?:\.[0-9]+)*+      # mysql8.0, but not mysql123
          | {_OTHER_TERMS} )
        (?-i: [a-z]{{1,3}}[0-9]? | [A-Z]{{1,3}}[0-9]? )?        # a variant: utf8mb4
        (?:[-_/+.]|with|$)
    )++
    (?: [a-z0-9]{{1,10}}+ (?:[-_/+.]|$) )*+                     # words after it
""")
_TERM_IN_A_NAME = regex(r"""
      (?:SHA|Sha)-?(?:1|224|256|384|512) | OAuth | Base(?:32|64) | PBKDF2 | Argon2 | 25519 | Utf8 | Ipv[46]
    | (?:^|[a-z/_-]) (?:AES|RSA|MD5|PKCS|ECDSA|UTF|[23M]FA|X509) (?:[0-9/_-]|[A-Z]+[a-z]{2}|$)
""")
_LONGEST_TERM = 39  # any term turns up by chance in enough random text
_DIGIT = regex("[0-9]")

_UNIT = any_of("[kmgt]i?b? ms [smhdwx%] px r?em st nd rd th (?:sec|min|hour|day|bit|byte|char|digit)[a-z]*")
_NOTATION = regex(rf"""
      (?![A-Z].*@[0-9]) [\w.+-]+ @ [\w-]+ (?:\.[\w-]+)* \.[a-z]{{2,}}       # mail, but not Word@123.com
    | (?:[\w.-]+@)? [0-9]{{1,3}} (?:\.[0-9]{{1,3}}){{3}} (?:[:/][0-9]+)?    # an IP address
    | [a-z0-9/.@-]+ @ [v^~]?[0-9]{{1,2}} \.[0-9x]\S*                        # package@1.2
    | [0-9][0-9.,]* -? (?i:{_UNIT})                                         # 30min
    | [0-9]{{1,3}} (?:[-~+x*/^.,:][0-9]{{1,3}})+ \+?                        # 8-20, 10:30
    | [0-9]+ x [0-9]+                                                       # 1920x1080
    | [0-9]{{4}} (?:[-/.][0-9]{{1,2}}){{2}} (?:T[0-9:.+Z-]*)?               # a date
    | (?i: {_STANDARDS} -? (?:[0-9]|128|256|512) (?:id)? )                     # Argon2id
    | [a-z]+ %3A%2F%2F .*                                                   # a URL, percent-encoded
    | --? [A-Za-z][\w-]* (?:=.*)?                                           # --flag
""")

_REFERENCE = regex(r"""
      [A-Za-z_$][\w$]* (?:(?:\??\.|->|::)[A-Za-z_]\w*)* [(\[] (?: .*[)\]] | [\w.:(\[-]* )   # getpass(), env[name]
    | [\w.]+ \(\) .*                                          # z.string().min(8)
    | [A-Za-z_]\w*[A-Za-z] (?:(?:\.|->|::) [A-Za-z_]{2,})+           # config.db.pass
    | [A-Za-z.]+ \# [a-z]+ (?:[A-Z_][A-Za-z]+[0-9]?)+         # AuthService#checkLogin
    | [A-Z][A-Z0-9]* (?:_[A-Z][A-Z0-9]*)+                     # DB_PASS
    | [@\#:.*&] [A-Za-z_-]+ | \#[0-9]+                        # @Inject, :name, #123
""")
_NAME_OF_A_CREDENTIAL = regex(r"""
    (?=.*(?i:pass|pwd|secret|token|key|cred|hash))
    (?: [A-Za-z]+[0-9]? (?:[-_][A-Za-z]+[0-9]?)+              # db_password
      | [A-Za-z][a-z]* (?:[A-Z][a-z]+)+ [0-9]?                # newPwd2
      | [\w.]+ [a-z] (?:Key|Token|Secret|Password) )          # Ed448PublicKey
""")
_LONGEST_NAME = 128  # bounds the backtracking of the two patterns above

VERSION = regex(r"(?:[v^~=]|[<>]=?|workspace:)? [0-9]{1,4} (?:\.[0-9x*]{1,3}){1,3} (?:[-+~][\w.+~-]+)?")


def is_placeholder(value: str) -> bool:
    """Such as `<password>`, `${DB_PASS}`, `****` or `你的密码`."""
    return bool(_PLACEHOLDER_FORM.match(value, 0, SAMPLE) or _PLACEHOLDER_PART.search(value, 0, SAMPLE))


def is_literal(value: str) -> bool:
    return not is_placeholder(value)


def is_notation(value: str) -> bool:
    """An address, a quantity, a date, a standard or a flag."""
    return bool(_NOTATION.fullmatch(value))


def is_reference(value: str) -> bool:
    """Code that stands for a value, such as `config.db.pass` or `db_password`."""
    if len(value) > _LONGEST_NAME:
        return False
    return bool(_NAME_OF_A_CREDENTIAL.fullmatch(value) or (_REFERENCE.fullmatch(value) and not is_random(value)))


def is_path(value: str) -> bool:
    """A path, a URL, or the name of a file or a host."""
    if _FILE_NAME.fullmatch(value, 0, SAMPLE):
        return len(value) <= _LONGEST_CRYPTIC_FILE_NAME or word_share(value) > _LEAST_WORD_SHARE_OF_A_FILE_NAME
    if _PATH.match(value):
        return word_share(value) > _LEAST_WORD_SHARE_OF_A_PATH
    return bool(_URL.match(value))


def is_technical_term(value: str) -> bool:
    """Such as AES-256-GCM, Argon2id or python3.11: letters and digits, but nobody's password."""
    if len(value) > _LONGEST_TERM or not _DIGIT.search(value):
        return False
    return bool(VERSION.fullmatch(value) or _TERM_IN_A_NAME.search(value) or _TECHNICAL_TERM.fullmatch(value))

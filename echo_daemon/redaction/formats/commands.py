"""Passwords on command lines: after a program's own flag, in a fixed position, or piped in.

Where the program is known, so is the meaning of the argument, and any literal goes. For any other program, `-p` is
only one of the clues that `prose.weighing` adds up.
"""

from echo_daemon.redaction.patterns import any_of
from echo_daemon.redaction.rule import Rule, captured_if
from echo_daemon.redaction.values.lookalikes import is_literal
from echo_daemon.redaction.values.passwords import stands_out
from echo_daemon.redaction.values.reading import ENDS_A_VALUE
from echo_daemon.redaction.values.vocabulary import NOT_PASSWORDS

_UNQUOTED = rf"[^{ENDS_A_VALUE}|<-][^{ENDS_A_VALUE}]*"
_ARGUMENT = rf"""(?:'([^'\n]+)'|"([^"\n]+)"|({_UNQUOTED}))"""
_OTHER_ARGUMENT = rf"""(?:'[^'\n]+'|"[^"\n]+"|{_UNQUOTED})"""
_SAME_COMMAND = r"(?:[^\n|;&]|\\\n)*?"
_READS_A_PASSWORD = any_of(r"""
    sudo(?:\s+-\w+)*\s+-[a-z]*S su\b passwd\b kinit\b cryptsetup\b vncpasswd\b
    [^\n|]*--pass(?:word|phrase)-(?:stdin|fd) [^\n|]*--with-token
""")
_PRINTS = r"""\b(?:echo|printf) +(?:-[ne]+ +|['"]%s(?:\\n)?['"] +)?"""


def _is_password(argument: str) -> bool:
    return is_literal(argument) and (argument.lower() not in NOT_PASSWORDS or argument == "secret")


def _argument(pattern: str, example: str, near_miss: str, trigger: str | None = None) -> Rule:
    return Rule("password", pattern, example, near_miss, captured_if(_is_password), trigger)


def _flag(commands: str, flag: str, example: str, near_miss: str, value: str = _ARGUMENT) -> Rule:
    command = rf"\b{any_of(commands)}\b"
    return _argument(rf"{command}{_SAME_COMMAND}\s{flag}{value}", example, near_miss, trigger=rf"{command}\s")


def _position(commands: str, skipped: int, example: str, near_miss: str) -> Rule:
    """The argument after `skipped` others. A sentence about the command has words there too, so those stay."""
    command = rf"\b{any_of(commands)} +"
    pattern = rf"{command}(?:{_OTHER_ARGUMENT} +){{{skipped}}}{_ARGUMENT}"
    return Rule("password", pattern, example, near_miss, captured_if(stands_out), trigger=command)


_FLAGS = (
    _flag(r"mysql\w* mariadb[\w-]* 7za? (?:un)?rar", "-p", "mysql -u root -p«{a9}» shop", "mysql -u root -p shop"),
    _flag("sshpass", "-p ?", "sshpass -p '«{a9}»' ssh -p 2222 build", "sshpass -p $PASSWORD ssh -p 2222 build"),
    _flag(
        r"(?:docker|podman|registry|az|oc|cf|skopeo|nerdctl|oras)\slogin mongo(?:sh|dump|restore|export|import)? twine "
        r"cqlsh cypher-shell beeline xfreerdp rdesktop evil-winrm unlock-keychain",
        "(?:-p +|/p:)",
        "twine upload -u ci -p «{name}» dist/*",
        "docker run -p 8080:80 web",
    ),
    _flag(r"(?:redis|valkey)-(?:cli|benchmark)", "-a +", "redis-cli -a «{a9}» ping", "ls -a build"),
    _flag(
        r"sqlcmd bcp ipmitool mosquitto_[ps]ub (?:un)?zip security\simport",
        "-P ?",
        "sqlcmd -U sa -P «{a9}»",
        "grep -P pattern",
    ),
    _flag(
        r"ossutil\w* obsutil ss-?(?:local|server) openssl\senc", "-k[ =]+", "ossutil config -k «{a30}»", "curl -k a.io"
    ),
    _flag(r"ldap[a-z]+ add-generic-password", "-w +", "ldapsearch -x -w «{a9}»", "grep -w pattern"),
    _flag("ssh-keygen", "-[NP] +", "ssh-keygen -t ed25519 -N '«{name}»'", "ssh-keygen -N '' -f id"),
    _flag(r"snmp(?:walk|get|set)", "-[cAX] +", "snmpwalk -v2c -c «{a9}» sw1", "snmpwalk -v2c -c public sw1"),
    _flag(r"gh\ssecret\sset", "(?:-b|--body)[ =]", "gh secret set DB -b «{a9}»", "gh secret set DB -b $DB"),
    _flag(
        "curl wget https? smbclient lftp etcdctl",
        r"(?:-[uUa] ?|--(?:proxy-)?user[ =]|--auth[ =])",
        "curl -u admin:«{a9}» https://example.com",
        "docker run -u 1000:1000 web",
        value=rf"""['"]?[\w.@\\-]+[:%,]([^{ENDS_A_VALUE}]+)""",
    ),
    _argument(
        rf"\bpass:([^{ENDS_A_VALUE}]{{4,}})",
        "openssl rsa -passin pass:«{a9}»",
        "openssl rsa -passin pass:$PASS",
        "pass:",
    ),
)

_POSITIONS = (
    _position(
        r"AUTH enable\ssecret requirepass masterauth ConvertTo-SecureString(?:\s-String)? "
        r"(?:vault|wandb|swanlab|ngrok)\s(?:login|authtoken)",
        0,
        "127.0.0.1:6379> AUTH «{name}{d2}»",
        "AUTH failed again",
    ),
    _position(
        r"add_user change_password wpa_passphrase net\suser htpasswd\s-\w*n\w*",
        1,
        "rabbitmqctl add_user app «{name}»",
        "wpa_passphrase is not installed",
    ),
    _position(
        r"htpasswd(?:\s-\w+)+ mosquitto_passwd(?:\s-\w+)+ setairportnetwork",
        2,
        "htpasswd -bc users.txt al «{name}{d2}»",
        "htpasswd -c users.txt al",
    ),
    _position(
        r"mc\salias\sset mc\sconfig\shost\sadd",
        3,
        "mc alias set s3 http://s3:9000 app «{name}{d2}»",
        "mc alias set s3 http://s3:9000 $USER $SECRET",
    ),
)

_PIPES = (
    _argument(
        rf"{_PRINTS}{_ARGUMENT} *\| *(?:sudo +)?{_READS_A_PASSWORD}",
        "echo '«{Word}@{d4}»' | sudo -S apt update",
        "echo 'vm.swappiness=1' | sudo tee -a /etc/sysctl.conf",
        trigger=r"\b(?:echo|printf) ",
    ),
    _argument(
        rf"""{_PRINTS}['"]?[\w.-]+:([^\s'"]+)['"]? *\| *(?:sudo +)?(?:chpasswd|base64)""",
        "echo 'root:«{name}»' | chpasswd",
        'echo "root:$PASS" | chpasswd',
        trigger=r"\b(?:echo|printf) ",
    ),
    Rule(
        "password",
        rf"{_PRINTS}{_ARGUMENT} *\| *base64 *(?:$|[^ -]|-w)",
        "echo -n '«{Word}{d4}»' | base64 -w0",
        "echo -n 'hello' | base64 -w0",
        captured_if(stands_out),
        trigger=r"\| *base64",
    ),
    _argument(
        rf"(?:\bsudo +-[a-z]*S|--password-stdin){_SAME_COMMAND}<<< *{_ARGUMENT}",
        "sudo -S reboot <<< «{name}»",
        "sudo -S reboot <<< $PASS",
        trigger="<<<",
    ),
)

_EXPECT_SCRIPT = Rule(
    "password",
    r'''(?i)assword[^\n]*\s*\{?\s*\bsend +"([^"\s\\]+)\\[rn]"''',
    'expect "password:"\nsend "«{name}»\\r"',
    'expect "password:"\nsend "$password\\r"',
    captured_if(_is_password),
    trigger=r'\bsend +"',
)

_SQL = _argument(
    r"""(?i)(?:\bidentified(?: with \w+)? by|\bpassword(?: for \S+ *=)? *[ (]) *N?['"]([^'"\s,:)][^'"\s]{3,})['"]""",
    "CREATE USER app IDENTIFIED BY '«{a9}»';",
    "CREATE USER app IDENTIFIED BY '<password>';",
)

RULES = (*_FLAGS, *_POSITIONS, *_PIPES, _EXPECT_SCRIPT, _SQL)

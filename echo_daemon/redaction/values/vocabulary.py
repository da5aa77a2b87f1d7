"""Lists of words, in lower case. They tell a password of plain letters from a sentence about a password."""

from echo_daemon.redaction.patterns import any_of, regex

GRAMMAR = frozenset(
    """
    a an the this that these those it its i me my we us our you your he his she her they them their is are was were be
    been being am has have had do does did don't doesn't isn't can can't could will would should must may might not no
    and or but if so as than then when while because of to in on at by for from with without into via per what which
    who why how where there here
    """.split()
)
"""Nearly every sentence has one of these, and a passphrase that was drawn from a list of words has none."""

NOT_PASSWORDS = GRAMMAR | frozenset(
    # What programs put in a password's place.
    """
    true false yes off none null nil undefined empty blank required optional string str text bytes int integer number
    bool boolean any object varchar char await new self value input prompt ask env include omit inherit auto default
    unset unknown void function lambda return async const type field flag option param parameter argument variable
    property column header body form file stdin config settings options data array list dict buffer callback local
    """.split()
    # What people say of a password.
    + """
    wrong right correct incorrect invalid valid good bad fine okay ok weak strong secure insecure safe unsafe simple
    easy hard complex long short longer shorter stronger weaker better random unique same different identical similar
    old stale fresh current previous temporary permanent static dynamic constant public private plain plaintext clear
    cleartext hidden visible gone lost set reset sent kept known given shown taken written forgotten broken stolen
    chosen unchanged mandatory necessary present absent missing numeric alphanumeric ascii unicode lowercase uppercase
    binary hex garbage rubbish junk trash crap nonsense gibberish overkill enough ready done dead live active legit
    secret sensitive important irrelevant redundant obsolete inconsistent insufficient sufficient strict trivial obvious
    case-sensitive case-insensitive read-only write-only one-time single-use readonly out-of-date up-to-date built-in
    something anything nothing everything whatever somewhere elsewhere nowhere everywhere anywhere below above inside
    outside again still now already always never also just only too very both either neither all each every some one
    two three four five six eight first second next last today tomorrow yesterday later soon once twice instead
    anymore mine yours ours theirs mismatch match matches works fails failure error errors problem issue bug leak
    change changes changing pending hanging expiry expires length strength policy rule rules hash hashes salt check
    login logout signup auth verify confirm update recovery storage manager manage page screen dialog modal box
    button link email mail support success failed timeout limit history hint please thanks protected based
    characters digits letters symbols spaces required plaintext disabled enabled separate global fake real
    """.split()
    # Where a password is kept, and how.
    + """
    bcrypt scrypt argon crypt rsa aes des sha jasypt utf-8 uuid json yaml toml jwt oauth oidc saml ldap kerberos sso
    otp totp mfa ssh tls ssl basic digest bearer vault keychain keyring keystore keepass keepassxc bitwarden lastpass
    1password keycloak zxcvbn zxcvbn4 nacos apollo consul dotenv sops kms slack notion wiki
    readme docker kubernetes k8s terraform
    ansible chrome firefox safari cookie session localstorage server client backend frontend database environment
    production staging user username account name host port token key pass password passwd pwd passphrase
    """.split()
)

FAMOUS_PASSWORDS = frozenset(
    """
    admin administrator root toor guest test postgres mysql oracle redis minioadmin raspberry vagrant ubuntu elastic
    tiger alpine cisco letmein iloveyou qwerty qwertyuiop asdfgh asdfghjkl zxcvbnm abcdef abcdefg hunter2 trustno1
    swordfish opensesame password1 passw0rd 1234 12345 123456 1234567 12345678 123456789 1234567890 123123 654321
    000000 111111 666666 888888 88888888 5201314
    """.split()
)
"""Defaults and old favourites, which would otherwise pass for words or numbers."""

DESCRIBING_WORD = regex(r"""(?i)
    (?! .* (?:morning|evening|spring|darling|viking|pudding|family|fly|july|lily|jelly|holly) $ )   # nouns that end so
    (?:[a-z]+-)* [a-z]{2,11}
    (?: [^e]ed | ing | ly | [ai]ble | [st]ive | less | ful | ous | [st]ion | ment | ness | ity | ical )
""")
"""The endings of participles, adjectives and abstract nouns, which are too many to list."""

_LATIN_ENDING = any_of("""
    ed ing ly ble ive less ful ous ion ment ness it(?:y|ie) al [ae]nc(?:e|y|ie) [ae]nt i[sz]e ate ifie ify ure ute
    [aeo]r(?:y|ie) i[cs] is[mte] [tsdlrfigzpmn]er [ts]or ct ar ship graphy? log(?:y|ie) ward tie gie ique age
""")
LONG_WORD = regex(rf"[a-z]+ {_LATIN_ENDING} s? | (?:un|pre|dis|mis|inter|under|over|trans|con|com) [a-z]+")
"""Most long words of English have one of these beginnings or endings. Words that someone has run together seldom do."""

_INITIAL = r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcswy])"
_FINAL = any_of("[iu]?ang [ie]ng i?ong [iu]?an [eiu]n i?ao u?ai [eu]i [oi]u [iu][ae] uo [aeiouv]")
PINYIN = regex(rf"(?:{_INITIAL}{_FINAL}|ai|er){{2,8}}")
"""Two or more syllables. Some English words are that too, such as `manage`."""

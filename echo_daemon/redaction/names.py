"""The names, addresses and numbers of a programmer's day, which mix letters and digits as passwords do."""

from echo_daemon.redaction.patterns import any_of, regex

REFERENCE = regex(r"""
      [A-Za-z_$][\w$]* (?:(?:\??\.|->|::)[A-Za-z_]\w*)* [(\[] (?: .*[)\]] | [\w.:(\[-]* )   # getpass(), env[name]
    | [\w.]+ \(\) .*                                          # z.string().min(8)
    | [A-Za-z_]{2,} (?:(?:\.|->|::) [A-Za-z_]{2,}[0-9]?)+     # config.db.pass
    | [A-Za-z.]+ \# [a-z]+ (?:[A-Z_][A-Za-z]+[0-9]?)+         # AuthService#checkLogin
    | [A-Z][A-Z0-9]* (?:_[A-Z][A-Z0-9]*)+                     # DB_PASS
    | --? [A-Za-z][\w-]* (?:=.*)?                             # --flag
    | [@\#:.*&] [A-Za-z_-]+                                   # @Inject, :name
    | \#[0-9]+                                                # #123
""")

NAME_OF_A_CREDENTIAL = regex(r"""
    (?=.*(?i:pass|pwd|secret|token|key|cred|hash))
    (?: [A-Za-z]+[0-9]? (?:[-_][A-Za-z]+[0-9]?)+              # db_password
      | [A-Za-z][a-z]* (?:[A-Z][a-z]+)+ [0-9]?                # newPwd2
      | [\w.]+ [a-z] (?:Key|Token|Secret|Password) )          # Ed448PublicKey
""")

ADDRESS = regex(r"""
      (?![A-Z].*@[0-9]) [\w.+-]+ @ [\w-]+ (?:\.[\w-]+)* \.[a-z]{2,}   # mail, but not Word@123.com
    | (?:[\w.-]+@)? [0-9]{1,3} (?:\.[0-9]{1,3}){3} (?:[:/][0-9]+)?    # an IP address
    | [a-z0-9/.@-]+ @ [v^~]?[0-9]{1,2} (?:\.[0-9x]\S*)?               # package@1.2
""")

_UNIT = any_of("[kmgt]i?b? ms [smhdwx%] px r?em st nd rd th (?:sec|min|hour|day|bit|byte|char|digit)[a-z]*")
QUANTITY = regex(rf"""(?i)
      [0-9][0-9.,]* -? {_UNIT}                                # 30min
    | [0-9]{{1,3}} (?:[-~+x*/^.,:][0-9]{{1,3}})+ \+?          # 8-20, 10:30
    | [a-z]?[0-9]+ x [0-9]+                                   # 1920x1080
    | 20[0-9]{{2}} [qh][1-4]                                  # 2024Q3
    | [0-9]{{4}} (?:[-/.][0-9]{{1,2}}){{2}} (?:T[0-9:.+Z-]*)? # a date
""")

_NUMBERED = any_of("""
    event error code status port issue ticket bug pr mr fix(?:es)? closes build release version server host node worker
    office windows room page line step task job run exp epoch batch seed model checkpoint ckpt case item order data
    table backup tmp log img image feature sprint top resnet rtx gtx cuda cu
""")
NUMBERED_THING = regex(_NUMBERED)

NAME_OF_A_THING = regex(rf"""
      (?i:{_NUMBERED}) [-_\#@]? [0-9]+ [a-z]?                 # issue#1234
    | [a-z]+ (?:-[a-z]+)+ \#[0-9]+                            # repo-name#12
    | [A-Z]{{2,10}} (?:-[0-9]+)+                              # PROJ-123
    | [A-Z]{{1,6}} [0-9]{{1,5}} | \#[A-Z]+[0-9]+              # E11000, #DEP0090
    | [a-z]+ [-_]? [0-9]{{1,2}} [a-z]?                        # web01
    | [A-Za-z0-9.]+ (?:[-_/][A-Za-z0-9.]+){{2,}}              # eu-west-1
    | [a-z][a-z0-9.]* (?:-[a-z][a-z0-9.]*)+ \*?               # libargon2-dev
    | [\w.-]+ / [\w./-]+ | \$\S+/\S+                          # fix/login2, $HOME/v1
    | [~$]? [A-Za-z_]\w+ (?:\.[A-Za-z_]\w+)+                  # base64.b16encode
    | [\w.-]* [a-z]{{2}} [0-9]* \.[a-z]+ \#[\w.-]+            # main.py#L94
    | [a-z]+ @ [a-z][a-z0-9-]* | @[a-z][\w-]+ !?              # deploy@web01, @octocat42
    | [\w.]+ @ [0-9a-f]{{7,8}} (?<![0-9]{{7}})                # User@1b6d3586
    | [A-Za-z]+ @ [125]0{{1,2}}                               # Recall@100
    | [a-z_.]+ [+*%] [0-9]{{1,2}} [a-z]?                      # now+30m
    | \w+ (?:\*\*|\+\+) [a-z_]*                               # 2**shift
    | %x[0-9A-F-]+                                            # %x20-7E, in the grammar of an RFC
""")
"""These can be passwords too, unlike the forms above, but it takes a plain statement to make one so."""

CAMEL_CASE_WITH_A_NUMBER = regex(r"""
      [A-Za-z]+ [0-9]{1,2} (?:[A-Z][a-z]+)+                   # Ec2Client
    | [A-Za-z][a-z]+ (?:[A-Z][a-z]+)+ V?[0-9]                 # loginFormV2
""")

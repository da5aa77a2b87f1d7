"""The words of a programmer's day. Names of hosts, branches and variables are made of these, and passwords seldom are.

They are the commonest stems in source code and its documentation, and the names of well-known tools.
"""

from functools import cache

from echo_daemon.redaction.patterns import regex

_ENDING = regex(r"(?: ie[sd] | e?s | ed | ings? | [eo]rs? | ly | (?:at)?ions? | able | ments? | al | ity ) $")
_PREFIX = regex(r"^(?: un | re | pre | sub | non | multi | auto | lib | py )")


def is_everyday(word: str) -> bool:
    """Whether a word in lower case is in the list, or is made from one that is."""
    stems = _stems()
    if word in stems or word.removesuffix("s") in stems:
        return True
    stem = _ENDING.sub("", word)
    forms = (word, stem, stem + "e", stem + "y")
    if not stems.isdisjoint(forms):
        return True
    prefix = _PREFIX.match(word)
    return bool(prefix and not stems.isdisjoint(form[prefix.end() :] for form in forms))


@cache
def _stems() -> frozenset[str]:
    return frozenset(_STEMS.split())


_STEMS = """
abbrev abcdef able abort about above abs absent absolute abstract abstractmethod accept access accidental account
accumulate accurate acquire across activate active actual adapter add addr address adduser adjacent adjust admin advance
advantage advisory affect after afterwards again against agent aggregate alert algorithm alias align alive all alloc
allocate allow allowlist almost along alongside alpha alphabet already also alt alternate alternative although always
ambiguous amount analysis analytics analyze anchor and android angular annotate anonymous another ansible answer any
anymore anyway anywhere apache api apollo app appear append application approach appropriate approval arbitrary arch
architecture archive are arg argv arithmetic arm around array arrives article artifact ascii ask assert asset assign
assistant associate assume ast asymmetric async asynchronous atexit atomic attach attack attempt attr attribute audience
audio audit auth authentic authenticate authorize auto autocomplete autofill automatic available average avoid await
aware away back backend background backlog backport backslash backup backward bad bandwidth banner bar barrier base
basename bash basic because become been before begin behave behavior behaviour behind being believe belong below
benchmark benefit besides best beta better between beyond big bigger bigint billing bin binary binascii bind biometric
bit bitmap bitwise blacklist blank blob block blog bluetooth body boilerplate bold bool boolean bootloader bootstrap
border bot both bottom bound boundary bracket branch break breakpoint bright broadcast broken broker browse bucket buf
buffer bufsize bug build built builtin bundle business but button bypass byte bytecode bzip cache cafile calculate
calendar call callback campaign can canary cancel candidate cannot canonical canonicalize canvas capture card care
careful cart case cast catalog catch category caught cause center centos cert certain certfile certificate cfg chain
challenge change changelog channel char character charset chart check checkbox checkout checkpoint checksum child
children chmod choice choose chosen chrome chunk cipher circle circular circumstances clarify class classic classify
clause clean cleanup clear cli click clickhouse client clipboard clobber clock clone close closest closure cloud
cloudflare cls cluster cmd code codec codename coefficient coerce collapse colleague collect colon column combine come
comma command comment commit common communicate comp compact company compare comparison compat compile complete complex
complexity compliance compliant component compose composite compound compress compromise compute concat concatenate
concept concerns concrete concurrency concurrent conf confidential config configuration configure confirm conflict
confluence conform confuse connect connection consecutive consider consist consistency consistent console const constant
constraint construct consul consult consume contact contain container content context contiguous continue continuous
contract contributors control controller convenience convenient convert cookie coordinates copy copyright core corner
coroutine correct correspond corrupt could count couple coupon course covariant cover coverage cpu crash create
credential credentials criteria critical cron cross crypto cryptography css ctx ctypes cuda cumulative current cursor
curve custom customer customize cutoff cwd cycle daemon daily dangerous dashboard data database dataclass datagram
dataset date datetime day dead deadline deadlock deal debian debug debugger dec decide decimal declare decode decompress
decorator decrypt dedent deduplicate deep def default define deflate del delay delete delimiter delta demo denial dep
depend dependency dependent deploy deprecate depth dereference derive desc describe description descriptor design
desktop despite dest destroy destructor detach detail detect determine deterministic dev developer device diagnostic
diagram dialect dialog dict dictionary did diff difference different difficult digest digit dir direct directive
directory dirent dirname disallow discard disconnect disk dispatch display dispose dist distance distinct distinguish
distribute divide divmod doc docker does doing domain done dot down download downstream draft drain drive driven drop
dropdown dst due dummy dump duplex duplicate dynamic each earlier easier easy echo edge edit effect effective efficiency
efficient effort either elastic elasticsearch electron elif eliminate ellipsis elliptic else elsewhere email emit
emitter empty emulate enc encode encounter encrypt end endian endianness endpoint endswith enforce engine engineer
english enough ensure enter entire entry enum enumerate env envelope environ environment epoch equal equivalent err
errno escape essential establish estimate etc ethernet eval evaluate even event ever every everywhere exact example exc
excel except exception excess excessive exchange exclude exclusive exe exec execute exist existence existent exit exp
expand expect expensive experiment experimental expire expires explain explicit exponent exponential export expose expr
express ext extend extensive extent external extra extract extraneous fact factory fail failure fall fallback false far
fast fastapi fatal feature feedback fetch few field figma figure file filename fileno fileobj filepath filesystem fill
filter final finalize finance find fine fingerprint finish finite firebase firefox firewall firmware first fit fix flag
flask flatten flink float floor flow flush flutter follow font foo for forbidden force forever forget forgot fork form
format formatter forward found frame framework free freedesktop freeze frequency friday from front frontend frozen ftp
full fullname func function further furthermore future garbage gateway gather gen general generate generic get getter
gid git gitee github gitignore gitlab give given glob gmail goes going golang good google got gpu graceful gradle
grafana grammar graph graphics graphql greedy group guarantee guard guess guest guideline gzip hack had hadoop hand
handle handshake happen harbor hard hardlink hardware has hasattr hash hashlib have head heap height helm help helpful
here heuristic hex hidden hide hierarchy high highest highlight hint historical history hit hive hmac hold home homedir
homepage hook host hostname hotfix hour how however href html http huggingface human hyphen icon idea identical
identifier identify idle ids idx ignore illegal image immediate impl implicit import important improve inc include
inclusive incomplete inconsistent incorrect increase indent independent index indicate indices indirect individual inf
infinite inflate info informative infrastructure ingress inherit inheritance init initial initialize initiate inject
inline inner input insecure insensitive insert inside inspect install instance instantiate instead insufficient int
integer integral integration intent interact interactive intercept interface intermediate internal internet interpret
interrupt interval into intrinsic introduce invalid invalidate invariant inventory inverse invert invoice invoke
involves ios ipad ipaddress iphone ipv irrelevant iso issue item iter iterate its itself java javascript jenkins jira
job join json jupyter just kafka keep keepalive kept kernel key keyboard keychain keycloak keyfile keyword kibana kill
kind know knowledge known kotlin kubectl kubernetes lab label lambda language laptop laravel large largest last late
latest latin latter launch layer layout lazy lead leak least leave left leftover legacy len length lenient less let
letter level lexical lib libc library license lifecycle lifetime lightweight like likewise limit line linear linesep
link linux list listdir listen literal little live llama load locale localhost locate lock lodash log logfile logger
logging logic login long longest look lookup loop loopback lost low lowercase lowest lru mac macbook machine machinery
macintosh macos made mail mailbox main maintain maintainers maintenance major make makefile malicious man manage manager
mandatory manifest manipulate manner manual many map mark markdown markup mask match material math matrix matter maven
max maximal maximum maxsize may maybe mean meaningful meant measure mechanism media member memo memoize memory merge
message meta metaclass metadata metavar method metrics microsecond microsoft middle middleware might migrate migration
milliseconds mime min minimal minimize minimum minio minus minute mirror misc mismatch mistake mixin mkdir mobile mock
mod mode model modern modifier modify module modulus moment mongo mongodb monitor month monthly more morning most mount
move mozilla msg much multi multicast multiline multipart multiple must mutate mysql nacos name namedtuple namelist
namespace nas native natural nature navbar nbytes nearest necessary need negate negative neither net netmask network
never new newest newline next nginx nice nobody node nodejs non none nonempty nonexistent nonlocal nonnegative nonzero
nor normal normalize not note notebook notice notify now nowait npm null num number numeric numpy obj object observe
obsolete obtain obvious occur occurrence off offboard office official offline offset often old oldest ollama omit
onboard once one onerror online only onto opaque open openai openssl operand operate opposite ops opt optimize option
oracle order ordinary org orig origin other otherwise our ourselves out outfile outline outlook output outside over
overall overflow overhead overlap overload overridden override overview overwrite overwritten own owner ownership pack
package packet pad page pair pandas panel paragraph parallel parallelism param parameter paramiko parens parent
parentheses parenthesis parse part partial particular partition partner pass passphrase passwd password passwordless
past patch path pathlib pathname pathsep pattern pause payload payment peer pem people pep per percent perf perfect
perform performance perhaps period permanent permission permit persist persistent person phone photo physical pick
pickle pid pip pipe pipeline pixel pixels pkg place placeholder plain plaintext plan platform playwright please plugin
plural plus pod point policy poll polygon pool pop popular populate port portal pos positive posix post postgres
postgresql postman potential pow powerful practical practice pragma pre precedence precise predicate prefer preference
prefix prepare prepend preprocess prerelease presence present preserve preset pretty prev prevent preview previous price
primary primitive print printer prior private privilege problem proc procedure process prod produce production profile
prog program progress prohibit project prometheus promise promote prompt propagate property protect proto protocol
prototype provide proxy pseudo ptr public publish pull pure purpose push put pydantic pytest python quadratic qualname
quarter query queue quiet quite quote qwen rabbitmq race raid raise random range rather ratio raw react read readline
readlink readme ready real reason rebase reboot receive recent recipients recognize recommend record recovery recurse
recursive recv redis reduce redundant reentrant ref refactor reference reflect refund refuse reg regardless regex regexp
region register registrar registry regression regular reject relationship relative release relevant relpath rely
remainder remember reminder remote removal render repeat replica repo report repository repr req request require res
reset resnet resolve resp respect respective respond response rest restart restore result resume retain retrieval
retrieve retry reuse rev reverse revert review revoke rewind rfc rgb right robust role rollback room root rotate round
router routine row rstrip rule run runner runtime rust safari safe safety sales salt same sample sandbox sanitize
satisfy save say scalar scan scenario schedule schema scheme scientific scope screen screenshot script search season sec
second secret secure security see seed seek seen select selenium self semantic semaphore semicolon semver send sense
sensitive sensor sent sentence sentinel sentry sep separate seq sequence sequential serial serialize series serve
service session set setter setting setup several sha shallow shape share shebang sheet shell shift shop short shortcut
shorten shorthand should show shown shrink shutdown side sidebar sig sign signature significant silence silent similar
simple simplest simplify simulate since single site size sizeof skip slack slash slave slice slot slow small smart
snapshot snippet sock socket software solaris some somehow someone sometimes somewhat somewhere soon sort source
sourceforge space span spark sparse spawn spec special specific specifier specify split splitlines spread spreadsheet
spring sprint spurious sql sqlite square src ssh ssl stack stacklevel staging stamp standalone standard start startup
stat state static statistics status std stderr stdin stdio stdlib stdout step still stop storage store storefront str
strange strategy stream strength stretch strftime strict string stringify strip stripe strong struct structural
structure student studio stuff style stylesheet sub subclass subcommand subdir subdirectory subject submit submodule
subnet subpath subprocess subscribe subsequent subset substitute subtle subtype success successful such sufficient
suffix suggest suggestions suite sum summary sunder supabase super superclass supplier support suppress sure surface
surrogate survey suspicious swagger swift switch symbol symbolic symlink sync synchronous synopsis syntax sys syscall
sysconfig system tab table tag tail tailwind take taken tar tarball tarfile target task team technical tell temp
tempfile template temporary tenant tensorflow terminal terminate terraform test testing text than thanks that the their
them theme themselves then there therefore these they thing third this those though thousands thread threadsafe three
threshold through throughput throw thrown thus ticket time timedelta timeout timestamp timezone title tls tmp together
token tokenize tomcat tonight too tool toolbar toolkit tooltip top torch total towards trace traceback track traffic
trailers train transfer transform translate transmit transparent transport traversal traverse treat tree tricky tries
trigger triple trivial true truncate trust try tty tuple turn twice two txt typ type typedef typescript typical tzinfo
uat ubuntu uid uint uname under underflow underscore understand undici unicode uniform union unique unit unittest
universal unix unset until unwind update upgrade upload upon upper uppercase upstream urandom url urllib usage use used
useful useless user username using usr usual utf util uuid val valid validate value var varargs variant various vault
vector vendor ver verbatim verbose vercel verifier verify version very via video view virtual visit visual vite vlan
void volume vpn vue vulnerable wait walk want warn was way weak weakref web webhook webpack website websocket wechat
week weekly weight well were what whatever when whenever where whereas whether which while whitelist whitespace who
whole whose why widget width wifi wiki wikipedia wildcard will win window windows with within without word wordpress
work workaround worker workflow workspace world would wouldn wrap wrapper write writeback written wrong www xcode yarn
year yes yet yield you your yourself zabbix zero zip zlib zone zookeeper
"""

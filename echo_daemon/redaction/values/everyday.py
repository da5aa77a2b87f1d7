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
able abort about above abs absolute abstract accept access account across active actual add addr address adjust admin
affect after again against agent alert algorithm alias align alive all alloc allow allowlist almost along alpha already
also alt alternative although always amount analytics analyze and android angular annotate anonymous another ansible any
anyway apache api apollo app appear append application approach appropriate arbitrary arch archive are arg argv
arithmetic arm around array article ascii ask assert asset assign assistant assume ast async asynchronous attach attempt
attr attribute audio audit auth authentic authorize auto autocomplete autofill automatic available avoid await aware
away back background backport backup backward bad bandwidth banner bar base basename bash basic because become been
before begin behavior behaviour being below benchmark best beta better between beyond big billing bin binary bind
biometric bit blacklist blank blob block blog bluetooth body boilerplate bold bool boolean bootloader bootstrap bot both
bottom bound boundary branch break breakpoint broken broker bucket buf buffer bug build built builtin bundle business
but button bypass byte bzip cache calculate call callback campaign can canary cancel candidate cannot canonical capture
card care cart case cast catch category caught cause centos cert certain certfile certificate cfg chain challenge change
changelog channel char character charset chart check checkbox checkpoint child children chmod choice choose chosen
chrome chunk cipher circular class clean cleanup clear cli click clickhouse client clipboard clock clone close cloud
cloudflare cls cluster cmd code codec coerce colleague collect colon column combine come comma command comment commit
common comp compact company compare comparison compat compile complete complex complexity compliant component compress
compromise compute concrete conf confidential config configuration configure confirm conflict confluence connect
connection consider consistency consistent console const constant constraint construct consul consume contain container
content context continue control controller convenience convert cookie copy copyright core correct could count coupon
cover coverage cpu crash create credential credentials cron cross crypto css ctx cuda current cursor curve custom
customer customize cwd cycle daemon daily dashboard data database dataclass dataset date datetime day dead deal debian
debug debugger dec decide decimal decode decompress decorator decrypt deep def default define deflate del delay delete
delimiter delta demo dep depend dependency dependent deploy deprecate depth derive desc describe description descriptor
design desktop dest destroy detail detect determine dev device dialog dict dictionary did diff difference different
digest digit dir direct directory dirname discard disconnect disk dispatch display dist doc docker does doing domain
done dot down download draft drain drive drop dropdown dst due dummy dump duplicate dynamic each earlier easier easy
echo edge edit effect effective either elastic elasticsearch electron elif else email emit empty enc encode encrypt end
endian endpoint enforce engine engineer enough ensure enter entire entry enum env environ environment epoch equal
equivalent err errno escape etc ethernet eval evaluate even event ever every exact example exc excel except exception
exclude exclusive exe exec execute exist exit exp expand expect experiment experimental expire explain explicit exponent
export expose expr express ext extend external extra extract fact factory fail failure fall fallback false far fast
fastapi fatal feature fetch few field figma file filename filesystem fill filter final finalize finance find fine
fingerprint finish finite firebase firefox firewall firmware first fit fix flag flask flink float floor flow flush
flutter follow font foo for force forgot fork form format formatter forward found frame framework free freeze friday
from front frontend frozen ftp full fullname func function further future garbage gateway gen general generate generic
get getter gid git gitee github gitlab give given glob gmail goes going golang good google got gpu gradle grafana
grammar graph graphql group guarantee guard guess guest guideline gzip hack had hadoop hand handle handshake happen
harbor hard hardware has hash have head heap helm help here hex hidden hide high hint history hit hive hmac hold home
homepage hook host hostname hotfix hour how however href html http huggingface human icon idea identical identifier
identify idle ids idx ignore image impl implicit import important improve inc include incomplete inconsistent incorrect
increase indent independent index indicate individual inf infinite info ingress inherit init initial initialize inline
inner input insensitive insert inside inspect install instance instantiate instead int integer integration interactive
intercept interface internal internet interval into invalid inventory invoice invoke ios ipad iphone ipv iso issue item
iter iterate its itself java javascript jenkins jira job join json jupyter just kafka keep kept kernel key keyboard
keychain keycloak keyfile keyword kibana kill kind know known kotlin kubectl kubernetes lab label lambda language laptop
laravel large last late latest latin latter layer layout lazy lead leak least leave left legacy len length less let
letter level lib libc library license lifecycle lightweight like likewise limit line link linux list listen literal
little live llama load locale localhost lock lodash log logging logic login long longest look lookup loop lost low
lowercase lru mac macbook machine macos made mail main maintain major make makefile man manage manager mandatory many
map mark markdown markup mask match math matter maven max maximum may maybe mean meant mechanism media member memo
memory merge message meta metaclass metadata method metrics microsoft middle middleware might migrate migration
milliseconds mime min minimal minimum minio minus minute misc mismatch mixin mkdir mobile mock mod mode model modify
module mongo mongodb monitor month monthly more morning most mount move mozilla msg much multi multipart multiple must
mysql nacos name namespace nas native navbar necessary need negative neither net network never new newline next nginx
nice node non none nor normal normalize not note notebook notice notify now npm null num number numeric numpy obj object
obtain occur off offboard office offset often old ollama omit onboard once one online only onto open openai openssl
operand ops opt optimize option oracle order org orig origin other otherwise our out outlook output outside over
overflow overridden override overwrite own owner pack package pad page pair pandas panel parallel param parameter
paramiko parent parse part partial particular partition partner pass password passwordless past patch path pathname
pattern pause payload payment peer pem people pep per percent perf perform performance period permanent permission
person phone photo pick pickle pid pip pipe pipeline pixel pkg place placeholder plain plan platform playwright please
plugin plus pod point policy poll pool pop port portal pos positive posix post postgres postgresql postman potential pow
pre precedence predicate prefer prefix prepare prepend presence present preserve pretty prev prevent preview previous
price print printer prior private privilege problem proc process prod produce production profile prog program progress
project prometheus promise prompt property protect proto protocol prototype provide proxy pseudo ptr public publish pull
pure purpose push put python quarter query queue quiet quite quote qwen rabbitmq race raid raise random range rather
ratio raw react read readline ready real reason rebase reboot receive recent record recovery recursive recv redis reduce
redundant ref refactor reference reflect refund reg regardless regex regexp region register registrar registry
regression regular reject relative release relevant rely remember reminder remote removal render repeat replica repo
report repository repr req request require res reset resnet resolve resp respect response rest restart restore result
resume retrieve retry reuse rev reverse review rfc rgb right role rollback room root rotate round router routine row
rule run runner runtime rust safari safe sales salt same sample sandbox satisfy save say scan scenario schedule schema
scheme scope screen screenshot script search season sec second secure security see seed seek seen select selenium self
send sense sensitive sensor sent sentry sep separate seq sequence serialize serve service session set setter setting
setup several sha shallow shape share sheet shell shift shop short should show shown shutdown side sidebar sig sign
signature significant silent similar simple since single site size skip slack slash slave slice slot slow small smart
snapshot sock socket software some sometimes soon sort source space span spark sparse spawn spec special specific
specifier specify split spreadsheet spring sprint sql sqlite square src ssh ssl stack staging stamp standalone standard
start startup stat state static statistics status std stderr stdin stdio stdlib stdout step still stop storage store
storefront str strategy stream strength strict string strip stripe struct structure student stuff style stylesheet sub
subclass subject subprocess subscribe subsequent subset success successful such sufficient suffix suggest suite sum
summary supabase super supplier support suppress sure survey suspicious swagger swift switch symbol symbolic symlink
sync syntax sys syscall system tab table tag tail tailwind take taken tar tarball target task team tell temp tempfile
template temporary tenant tensorflow terminal terminate terraform test testing text than that the their them theme
themselves then there therefore these they thing third this those though thread three through throughput throw thus
ticket time timedelta timeout timestamp timezone title tls tmp together token tokenize tomcat tonight too tool toolbar
tooltip top torch total trace traceback track train transfer transform translate treat tree tries trigger triple true
truncate trust try tty tuple turn twice two txt typ type typescript uat ubuntu uid uint uname under unicode union unique
unit universal unix unset until update upgrade upload upon upper upstream url usage use used useful user username using
usr usual utf util uuid val valid validate value var variant various vault vector vendor ver verbose vercel verify
version very via video view virtual visit visual vite vlan void volume vpn vue vulnerable wait walk want warn was way
weak web webhook webpack website wechat week weekly well were what whatever when whenever where whether which while
whitelist whitespace who whole whose why widget width wifi wiki wikipedia wildcard will win window windows with within
without word wordpress work workaround worker workflow workspace world would wrap wrapper write written wrong www xcode
yarn year yes yet yield you your zabbix zero zip zlib zone zookeeper
"""

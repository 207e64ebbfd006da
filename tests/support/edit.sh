# A small program in C++ that is recorded, edited and built again in the same place.
use json
need valgrind g++ addr2line diff
XDG_CACHE_HOME=$PWD/cache
export XDG_CACHE_HOME

write_app() {
    cat >app.cc <<'END'
#include <algorithm>
#include <vector>
static volatile long sink;
static inline long weigh(const std::vector<int> &v) { long w = 0; for (int i : v) w += i % 7; return w; }
int main(int count, char **) {
    std::vector<int> v(2000 * count);
    for (int i = 0; i < 2000; i++) v[i] = i * 7919 % 2003;
    sink = std::find(v.begin(), v.end(), -count) - v.begin();
    std::sort(v.begin(), v.end(), [](int a, int b) { return (a ^ 5) < (b ^ 5); });
    sink = weigh(v);
}
END
}

# build_and_record PROFILE [FLAG...]
build_and_record() {
    _profile=$1
    shift
    g++ -O2 -gdwarf-4 -static "$@" app.cc -o app
    run callsift record --stable -o "$_profile" ./app
    expect_status 0
}

# edit SED-SCRIPT
edit() {
    sed "$1" app.cc >edited
    mv edited app.cc
}

# without PROGRAM...: sets $LESS_PATH to a PATH that lacks them.
without() {
    LESS_PATH=$PWD/less-$(echo "$*" | tr ' ' _)
    mkdir -p "$LESS_PATH"
    for _name in callsift valgrind addr2line llvm-addr2line objdump c++filt diff git env; do
        case " $* " in *" $_name "*) continue ;; esac
        ! command -v "$_name" >/dev/null || ln -sf "$(command -v "$_name")" "$LESS_PATH"
    done
    # On Debian, valgrind is a script that runs the program beside it.
    [ ! -e "$(command -v valgrind).bin" ] || ln -sf "$(command -v valgrind).bin" "$LESS_PATH"
}

# true_cost LINE [FILE]: by addr2line and Valgrind alone, what the instructions cost that come from that line
# of app.cc or from library code that was inlined there, with the calls that they make.
true_cost() {
    record plain.out --dump-instr=yes --compress-pos=no --compress-strings=no ./app
    awk '/^fn=/ { own = $0 == "fn=main" } own && /^0x/ && NF > 2 { sum[$1] += $3 }
        END { for (address in sum) printf "%s %.0f\n", address, sum[address] }' plain.out >costs
    cut -d ' ' -f 1 costs | addr2line -a -i -e app >chains
    awk -v line="$1" -v file="${2:-app.cc}" '
        NR == FNR { cost[NR] = $2; next }
        /^0x/ { at++; done = 0; next }
        !done && index($0, file ":") { done = 1; if ($1 ~ ":" line "$") total += cost[at] }
        END { printf "%.0f\n", total }' costs chains
}

// Adds cost lines to a run, 64 bytes at a time. Their syntax is checked on bit masks, for all the
// lines at once, and only then are numbers read, and only those that matter:
//
//     bytes     +2 * 31 0 4\n-13 +1 7\ncfn=(8)
//     gaps      ..1.1..1.1.1 ...1..1.1 .......
//     counts    .....1..1.1. .......1. .......
//     bad       ............ ......... 11111.1
//
// The first line with a bad byte is left to scan_quick.c, so this may refuse whatever is rare.
#include "byte_masks.h"
#include "callsift/base/bits.h"
#include "digits.h"
#include "scanner.h"

#include <pthread.h>

#if defined(HAS_X86_VECTORS) || defined(HAS_NEON)

// The fields of the good lines, each by its first byte.
typedef struct {
    unsigned length; // of those lines together
    uint64_t gaps;   // the bytes that end a field
    uint64_t lines, addresses, counts;
} Fields;

// A carry runs from the start of each field to the gap after it.
static ALWAYS_INLINE uint64_t ends_of(uint64_t starts, uint64_t gaps)
{
    return (~gaps + starts) & gaps;
}

static ALWAYS_INLINE uint64_t overlong(uint64_t digits)
{
    uint64_t row = digits & digits << 1;
    row &= row << 2;
    row &= row << 4;
    return row & digits << WORD_DIGITS;
}

static ALWAYS_INLINE uint64_t lone_zeros(const ByteMasks *masks)
{
    return masks->zero & masks->space >> 1;
}

static ALWAYS_INLINE unsigned highest(uint64_t bits)
{
    return 63 - (unsigned)__builtin_clzll(bits);
}

static ALWAYS_INLINE Fields find_fields(const ByteMasks *masks, Layout layout, const Run *run)
{
    Fields fields = {.gaps = masks->space | masks->newline};
    const uint64_t starts = fields.gaps << 1 | 1, marks = masks->sign | masks->star;
    uint64_t bad = ~(fields.gaps | marks | masks->digit) | (starts & fields.gaps) |
                   (masks->sign << 1 & ~masks->digit) | (masks->star << 1 & ~masks->space) |
                   overlong(masks->digit);

    uint64_t positions = 0, next = masks->newline << 1 | 1;
    for (unsigned column = 0; column < layout.positions; column++) {
        fields.lines |= column == layout.line_column ? next : 0;
        fields.addresses |= column == layout.address_column ? next : 0;
        positions |= next;
        const uint64_t ends = ends_of(next, fields.gaps);
        bad |= ends & masks->newline;
        next = ends << 1;
    }
    bad |= marks & ~positions;
    fields.counts = starts & ~positions;
    if (layout.events == 1)
        bad |= fields.counts & ~next;
    if (!run->folds) // it is at line 0, and must stay there
        bad |= fields.lines & ~(masks->star | lone_zeros(masks));

    const uint64_t good_ends = masks->newline & ~bad & bits_through_lowest(bad);
    if (good_ends == 0)
        return (Fields){0};
    fields.length = highest(good_ends) + 1;
    const uint64_t good = UINT64_MAX >> (64 - fields.length);
    fields.lines &= good;
    fields.addresses &= good;
    fields.counts &= good;
    return fields;
}

static ALWAYS_INLINE Cost number_at(const char *at, const Fields *fields, unsigned start)
{
    return (Cost)digits_value(digits_load(at + start), bits_lowest(fields->gaps >> start));
}

// Returns how many counts the widest line has. `sign` is -1 to take them back.
static ALWAYS_INLINE uint32_t add_counts(const char *at, const ByteMasks *masks,
                                         const Fields *fields, Layout layout, Cost sign, Cost *sums)
{
    if (layout.events == 1) {
        Cost sum = 0;
        for (uint64_t left = fields->counts; left != 0; left &= left - 1)
            sum += number_at(at, fields, bits_lowest(left));
        sums[0] += sign * sum;
        return 1;
    }
    uint32_t width = 0;
    const uint64_t line_starts = masks->newline << 1 | 1;
    for (uint64_t left = fields->counts & ~lone_zeros(masks); left != 0; left &= left - 1) {
        const uint64_t so_far = bits_through_lowest(left);
        const uint32_t place =
            bits_count((fields->counts & so_far) >> highest(line_starts & so_far));
        sums[place - 1] += sign * number_at(at, fields, bits_lowest(left));
        width = MAX(width, place);
    }
    return width;
}

// Follows one column of positions. Only the last absolute one matters, and the steps after it.
static ALWAYS_INLINE void follow(const char *at, const ByteMasks *masks, const Fields *fields,
                                 uint64_t column, uint64_t *value, uint8_t *flags, uint8_t relative)
{
    uint64_t steps = column & masks->sign;
    if (column & masks->digit) {
        const unsigned last = highest(column & masks->digit);
        *value = (uint64_t)number_at(at, fields, last);
        *flags &= (uint8_t)~relative;
        steps &= UINT64_MAX << last;
    }
    for (; steps != 0; steps &= steps - 1) {
        const unsigned start = bits_lowest(steps);
        const Cost sign = ',' - at[start]; // it lies between '+' and '-'
        *value += (uint64_t)(sign * number_at(at, fields, start + 1));
    }
}

static ALWAYS_INLINE Taken extend_in_layout(Run *run, Layout layout, const char *at,
                                            Classifier *classify)
{
    uint32_t lines = 0;
    while (starts_cost_line(*at)) {
        const ByteMasks masks = classify(at);
        const Fields fields = find_fields(&masks, layout, run);
        if (fields.length == 0)
            break;
        const uint32_t width = add_counts(at, &masks, &fields, layout, 1, run->sums);
        if (UNLIKELY(width > layout.events)) {
            add_counts(at, &masks, &fields, layout, -1, run->sums);
            break;
        }
        run->width = MAX(run->width, width);
        if (run->folds) {
            Location *end = &run->location;
            follow(at, &masks, &fields, fields.lines, &end->position.line, &end->flags,
                   RELATIVE_LINE);
            follow(at, &masks, &fields, fields.addresses, &end->position.address, &end->flags,
                   RELATIVE_ADDRESS);
        }
        lines += bits_count(masks.newline << (64 - fields.length));
        at += fields.length;
    }
    return (Taken){at, lines};
}

// The common layouts get loops of their own.
static ALWAYS_INLINE Taken extend(Run *run, Layout layout, const char *at, Classifier *classify)
{
    const bool has_none = !layout_keeps_positions(layout);
    if (layout.positions == 1 && layout.events == 1 && has_none)
        return extend_in_layout(run, (Layout){1, 1, NO_COLUMN, NO_COLUMN}, at, classify);
    if (layout.positions == 2 && has_none)
        return extend_in_layout(run, (Layout){layout.events, 2, NO_COLUMN, NO_COLUMN}, at,
                                classify);
    if (layout.positions == 2 && layout.line_column == 1)
        return extend_in_layout(run, (Layout){layout.events, 2, 1, layout.address_column}, at,
                                classify);
    return extend_in_layout(run, layout, at, classify);
}

#endif

#ifdef HAS_X86_VECTORS
__attribute__((flatten)) static Taken extend_by_sse2(Run *run, const Layout *layout, const char *at)
{
    return extend(run, *layout, at, classify_by_sse2);
}

USES_AVX2 __attribute__((flatten)) static Taken extend_by_avx2(Run *run, const Layout *layout,
                                                               const char *at)
{
    return extend(run, *layout, at, classify_by_avx2);
}
#endif

#ifdef HAS_NEON
__attribute__((flatten)) static Taken extend_by_neon(Run *run, const Layout *layout, const char *at)
{
    return extend(run, *layout, at, classify_by_neon);
}
#endif

uint32_t scan_list_methods(ScanMethod methods[MAX_SCAN_METHODS])
{
    uint32_t count = 0;
    methods[count++] = (ScanMethod){"plain", NULL};
#ifdef HAS_X86_VECTORS
    methods[count++] = (ScanMethod){"sse2", extend_by_sse2};
    if (cpu_has_avx2())
        methods[count++] = (ScanMethod){"avx2", extend_by_avx2};
#endif
#ifdef HAS_NEON
    methods[count++] = (ScanMethod){"neon", extend_by_neon};
#endif
    return count;
}

// A virtual machine is slow to say what its CPU can do, so it is asked only once.
static ScanMethod available[MAX_SCAN_METHODS];
static uint32_t available_count;

static void find_available(void)
{
    available_count = scan_list_methods(available);
}

ScanMethod scan_choose_method(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, find_available);
    uint32_t i = 0;
    while (i + 1 < available_count && !(name && string_equal(name, available[i].name)))
        i++;
    return available[i];
}

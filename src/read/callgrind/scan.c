#include "callsift/model/build.h"
#include "scanner.h"

// Zeros after the text, so that a vector, and a word at its last byte, can be loaded at any line.
enum { PADDING = 64 + 8 };

Layout layout_default(const ScanOptions *options)
{
    return (Layout){0, 1, options->keeps_lines ? 0 : NO_COLUMN, NO_COLUMN};
}

bool layout_set_positions(Layout *layout, const ScanOptions *options, Text names)
{
    Layout new = {layout->events, 0, NO_COLUMN, NO_COLUMN, false, layout->by_callgrind};
    for (Text word; (word = text_take_word(&names)).length > 0; new.positions++) {
        const bool address = text_is(word, "instr"), line = text_is(word, "line");
        if (new.positions == MAX_POSITIONS || !(address || line || text_is(word, "bb")))
            return false;
        new.addresses |= address;
        if (line && options->keeps_lines)
            new.line_column = new.positions;
        if (address && options->keeps_instructions)
            new.address_column = new.positions;
    }
    if (new.positions > 0)
        *layout = new;
    return new.positions > 0;
}

// Room for the values of the next token.
static Cost *next_values(const Scanner *scanner)
{
    Chunk *chunk = scanner->chunk;
    VECTOR_RESERVE(&chunk->arena, &chunk->values, chunk->values.count + MAX_EVENTS);
    return chunk->values.items + chunk->values.count;
}

static Token *add_token(const Scanner *scanner, TokenKind kind, Location location, uint32_t width)
{
    Chunk *chunk = scanner->chunk;
    const Token token = {(uint8_t)kind, location.flags, (uint16_t)width, scanner->line,
                         .position = location.position};
    VECTOR_PUSH(&chunk->arena, &chunk->tokens, token);
    chunk->values.count += width;
    return &VECTOR_LAST(&chunk->tokens);
}

static Token *add_text(const Scanner *scanner, TokenKind kind, Text text)
{
    Token *token = add_token(scanner, kind, (Location){0}, 0);
    token_set_text(token, scanner->chunk, text);
    return token;
}

static bool take_location(Text *rest, Layout layout, Location *location)
{
    *location = (Location){0};
    for (unsigned column = 0; column < layout.positions; column++) {
        Text word = text_take_word(rest);
        const bool same = text_is(word, "*");
        const bool back = text_take_prefix(&word, "-");
        const bool relative = same || back || text_take_prefix(&word, "+");
        uint64_t value = 0;
        if (!same && !(text_take_number(&word, &value) && word.length == 0))
            return false;
        location_set(location, layout, column, back ? -value : value, relative);
    }
    return true;
}

static TokenKind parse_count(Text word, Cost *count)
{
    const bool negative = text_take_prefix(&word, "-");
    uint64_t value;
    if (!text_take_number(&word, &value))
        return word.length > 2 && is_digit(word.bytes[0]) && hex_digit_value(word.bytes[2]) >= 0
                   ? TOKEN_TOO_LARGE
                   : TOKEN_MALFORMED;
    if (word.length > 0)
        return TOKEN_MALFORMED;
    if (value > COST_MAX)
        return negative ? TOKEN_TOO_LARGE : TOKEN_WRAPPED;
    *count = negative ? -(Cost)value : (Cost)value;
    return TOKEN_COSTS;
}

TokenKind scan_counts(Text text, Cost *counts, uint32_t most, uint32_t *width)
{
    *width = 0;
    for (Text word; (word = text_take_word(&text)).length > 0;) {
        Cost count = COST_ABSENT;
        const TokenKind kind = text_is(word, ".") ? TOKEN_COSTS : parse_count(word, &count);
        if (kind != TOKEN_COSTS)
            return kind;
        if (*width == most)
            return TOKEN_TOO_MANY_COUNTS;
        counts[(*width)++] = count;
    }
    return TOKEN_COSTS;
}

static void scan_costs(Scanner *scanner, Text line)
{
    Text rest = line;
    Location location;
    uint32_t width = 0;
    const TokenKind kind =
        take_location(&rest, scanner->layout, &location)
            ? scan_counts(rest, next_values(scanner), scanner->layout.events, &width)
            : TOKEN_MALFORMED;
    if (kind == TOKEN_COSTS)
        add_token(scanner, kind, location, width);
    else
        add_text(scanner, kind, line);
    if (kind == TOKEN_WRAPPED)
        add_token(scanner, TOKEN_COSTS, location, 0);
    scanner->awaits_costs = false;
}

// "calls=COUNT TARGET", "jump=COUNT TARGET", "jcnd=TAKEN/EXECUTED TARGET" or
// "jcnd=EXECUTED TAKEN TARGET". Some producers write more after the target, or no target.
static void scan_transfer(Scanner *scanner, TokenKind kind, Text line, Text rest)
{
    Text first = text_take_word(&rest), second = first;
    if (kind == TOKEN_BRANCH)
        second = memchr(first.bytes, '/', first.length) ? text_take_until(&first, '/')
                                                        : text_take_word(&rest);
    Cost *counts = next_values(scanner);
    TokenKind verdict = parse_count(first, &counts[0]);
    if (verdict == TOKEN_COSTS)
        verdict = parse_count(second, &counts[1]);
    Location target = {0};
    const bool has_target = text_trim(rest).length > 0;
    if (verdict == TOKEN_COSTS && (counts[0] < 0 || counts[1] < 0 ||
                                   (has_target && !take_location(&rest, scanner->layout, &target))))
        verdict = TOKEN_MALFORMED;

    const bool kept = kind == TOKEN_CALL || scanner->layout.address_column != NO_COLUMN;
    if (verdict != TOKEN_COSTS)
        add_text(scanner, MIN(verdict, TOKEN_TOO_LARGE), line);
    else if (kept)
        add_token(scanner, kind, target, kind == TOKEN_BRANCH ? 2 : 1);
    scanner->awaits_costs |= kept;
    scanner->chunk->has_jumps |= kind != TOKEN_CALL;
}

// "(ID)", "(ID) NAME" or "NAME"
static void scan_name(const Scanner *scanner, TokenKind kind, Text name)
{
    Text rest = name = text_trim(name);
    uint64_t id = 0;
    const bool has_id = text_take_prefix(&rest, "(") && text_take_decimal(&rest, &id) &&
                        text_take_prefix(&rest, ")");
    if (has_id)
        name = text_trim(rest);
    Token *token = add_text(scanner, kind, name);
    token->flags = has_id ? HAS_ID : 0;
    token->text.id = id;
    token->text.hash = hash_bytes(scanner->options->name_seed, name.bytes, name.length);
}

static void scan_header(Scanner *scanner, Text line)
{
    Layout *layout = &scanner->layout;
    Text value = line;
    const Text key = text_trim(text_take_until(&value, ':'));
    if (text_is(key, "positions")) {
        layout_set_positions(layout, scanner->options, value);
    } else if (text_is(key, "events")) {
        for (layout->events = 0; text_take_word(&value).length > 0 && layout->events < MAX_EVENTS;)
            layout->events++;
    } else if (text_is(key, "creator")) {
        layout->by_callgrind = text_starts_with(text_trim(value), "callgrind-");
    } else if (text_starts_with(line, "====")) {
        layout->by_callgrind = false; // another run begins
    } else if (text_is(key, "version")) {
        // Another file begins, and has the default layout until it says otherwise.
        const uint16_t events = layout->events;
        *layout = layout_default(scanner->options);
        layout->events = events;
    }
    add_text(scanner, TOKEN_HEADER, line)->flags = scanner->chunk->has_jumps ? FOLLOWS_JUMPS : 0;
    scanner->chunk->has_jumps = false;
}

// False if the line is no "KEY=..." of the body.
static bool scan_keyed(Scanner *scanner, Text line)
{
    // TOKEN_HEADER stands for the lines that carry nothing that is wanted.
    static const struct {
        char key[7];
        TokenKind kind;
    } KEYS[] = {
        {"fn=", TOKEN_FUNCTION},         {"fl=", TOKEN_FILE},
        {"cfn=", TOKEN_CALLEE},          {"calls=", TOKEN_CALL},
        {"jcnd=", TOKEN_BRANCH},         {"jump=", TOKEN_JUMP},
        {"cfl=", TOKEN_CALLEE_FILE},     {"cfi=", TOKEN_CALLEE_FILE},
        {"cob=", TOKEN_CALLEE_OBJECT},   {"ob=", TOKEN_OBJECT},
        {"fi=", TOKEN_INLINED_FILE},     {"fe=", TOKEN_INLINED_FILE},
        {"jfi=", TOKEN_OTHER_FILE},      {"jfn=", TOKEN_OTHER_FUNCTION},
        {"frfn=", TOKEN_OTHER_FUNCTION}, {"bb=", TOKEN_HEADER},
        {"ln=", TOKEN_HEADER},           {"rec=", TOKEN_HEADER},
    };
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const TokenKind kind = KEYS[i].kind;
        if (line.bytes[0] != KEYS[i].key[0] || !text_starts_with(line, KEYS[i].key))
            continue;
        const Text rest = text_from(line, strlen(KEYS[i].key));
        if (kind == TOKEN_CALL || kind == TOKEN_JUMP || kind == TOKEN_BRANCH)
            scan_transfer(scanner, kind, line, rest);
        else if (kind != TOKEN_HEADER)
            scan_name(scanner, kind, rest);
        return true;
    }
    return false;
}

static void scan_line(Scanner *scanner)
{
    const Text line =
        text_between(scanner->at, memchr(scanner->at, '\n', (size_t)(scanner->end - scanner->at)));
    const Text content = text_trim(line);
    scanner->at = text_end(line) + 1;
    scanner->line++;
    const bool is_annex = text_starts_with(line, ANNEX_MARK);
    if (content.length == 0 || (line.bytes[0] == '#' && !is_annex))
        return;
    if (memchr(line.bytes, '\0', line.length))
        add_text(scanner, TOKEN_MALFORMED, line);
    else if (is_annex)
        add_text(scanner, TOKEN_ANNEX, text_trim(text_from(line, strlen(ANNEX_MARK))));
    else if (starts_cost_line(content.bytes[0]))
        scan_costs(scanner, line);
    else if (!scan_keyed(scanner, line))
        scan_header(scanner, line);
}

void scan_chunk(Chunk *chunk, const ScanOptions *options)
{
    memset(buffer_reserve(&chunk->text, PADDING), 0, PADDING);
    const char *start = chunk->text.bytes;
    // The chunk before may have ended in a "calls=" line.
    Scanner scanner = {chunk,
                       options,
                       chunk->layout_before,
                       start,
                       start + chunk->text.length,
                       .awaits_costs = true};
    chunk->tokens.count = chunk->values.count = 0;
    chunk->has_jumps = false;
    // Neither the tokens nor the values are NULL, even if there are none.
    VECTOR_RESERVE(&chunk->arena, &chunk->tokens, 1);
    next_values(&scanner);
    while (scanner.at < scanner.end) {
        scan_line(&scanner);
        if (!scanner.awaits_costs)
            scan_quickly(&scanner);
    }
    chunk->line_count = scanner.line;
    chunk->layout_after = scanner.layout;
}

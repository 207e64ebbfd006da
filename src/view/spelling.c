#include "spelling.h"

#include "callsift/model/symbol.h"

// Drops the blanks and the noise at the start.
static void skip_trifles(Text *rest)
{
    for (size_t length; rest->length > 0 &&
                        (length = rest->bytes[0] == ' ' ? 1 : qualified_noise_length(*rest)) > 0;)
        *rest = text_from(*rest, length);
}

// Whether the text is the pattern, in which an ellipsis stands for anything. Blanks do not count.
// After a mismatch, the last ellipsis takes one more byte.
static bool text_fits_pattern(Text text, Text pattern)
{
    Text retry_text = {NULL, 0}, retry_pattern = pattern;
    for (;;) {
        skip_trifles(&text);
        skip_trifles(&pattern);
        if (text_take_prefix(&pattern, ELLIPSIS)) {
            retry_text = text;
            retry_pattern = pattern;
        } else if (text.length == 0 && pattern.length == 0) {
            return true;
        } else if (text.length > 0 && pattern.length > 0 && text.bytes[0] == pattern.bytes[0]) {
            text = text_from(text, 1);
            pattern = text_from(pattern, 1);
        } else if (retry_text.length > 0) {
            text = retry_text = text_from(retry_text, 1);
            pattern = retry_pattern;
        } else {
            return false;
        }
    }
}

Spelling spelling_parse(Arena *arena, Text typed)
{
    Buffer plain = {.arena = arena};
    for (Text rest = typed; rest.length > 0;) {
        // In C, three dots are also a parameter.
        if (!text_starts_with(rest, "...)") || plain.length == 0 ||
            plain.bytes[plain.length - 1] != ' ') {
            if (text_take_prefix(&rest, "...")) {
                buffer_add_string(&plain, ELLIPSIS);
                continue;
            }
        }
        buffer_add(&plain, (Text){rest.bytes, 1});
        rest = text_from(rest, 1);
    }
    Spelling spelling = {.whole = buffer_text(&plain), .words = text_of("")};
    const char *blank = text_find_last(spelling.whole, ' ');
    if (blank && text_starts_with(text_of(blank + 1), ELLIPSIS) &&
        text_ends_with(spelling.whole, ELLIPSIS)) {
        spelling.words = text_of(blank + 1);
        spelling.whole = text_between(spelling.whole.bytes, blank);
    }
    spelling.parts = qualified_parse(spelling.whole);
    const Text word = spelling.parts.scopes[spelling.parts.count - 1].word;
    spelling.clue = (Text){word.bytes, 0};
    while (spelling.clue.length < word.length && is_word_byte(word.bytes[spelling.clue.length]))
        spelling.clue.length++;
    spelling.clue =
        text_of(text_copy(arena, symbol_is_address(word) ? text_of("0x") : spelling.clue));
    return spelling;
}

static bool part_fits(Text part, Text typed)
{
    return typed.length == 0 || text_fits_pattern(part, typed);
}

static bool word_fits(Text word, Text typed)
{
    uint64_t address, typed_address;
    if (symbol_is_address(word) && symbol_is_address(typed) && !text_find(typed, " "))
        return text_take_number(&word, &address) && text_take_number(&typed, &typed_address) &&
               address == typed_address;
    return text_fits_pattern(word, typed);
}

// Zig, Go, Java and Python qualify with dots.
static bool is_dotted_tail(Text word, Text typed)
{
    return word.length > typed.length && word.bytes[word.length - typed.length - 1] == '.' &&
           typed.length > 0 && !is_digit(typed.bytes[0]) &&
           text_equal(text_from(word, word.length - typed.length), typed);
}

static Fit fit_scopes(const QualifiedName *typed, const QualifiedName *name)
{
    if (typed->count > name->count)
        return FITS_NOT;
    bool is_tail = typed->count < name->count;
    const NameScope *scope = &name->scopes[name->count - typed->count];
    for (const NameScope *own = typed->scopes; own < typed->scopes + typed->count; own++, scope++) {
        const bool is_dotted = own == typed->scopes && is_dotted_tail(scope->word, own->word);
        if ((!is_dotted && !word_fits(scope->word, own->word)) ||
            !part_fits(scope->arguments, own->arguments) ||
            !part_fits(scope->parameters, own->parameters))
            return FITS_NOT;
        is_tail |= is_dotted;
    }
    const bool says_suffix = typed->suffix.length > 0;
    if (!part_fits(name->qualifiers, typed->qualifiers) ||
        (says_suffix && !text_fits_pattern(name->suffix, typed->suffix) &&
         !(text_is(typed->suffix, INLINED_SUFFIX) && text_ends_with(name->suffix, INLINED_SUFFIX))))
        return FITS_NOT;
    // A symbol's version is no part of its name.
    const bool lacks_suffix =
        !says_suffix && name->suffix.length > 0 && name->suffix.bytes[0] != '@';
    if (is_tail && !typed->lacks_scopes)
        return lacks_suffix ? FITS_AS_TAIL_BUT_FOR_SUFFIX : FITS_AS_TAIL;
    return lacks_suffix ? FITS_BUT_FOR_SUFFIX : FITS_WHOLLY;
}

Fit spelling_fit(const Spelling *spelling, Text name)
{
    if (!strstr(name.bytes, spelling->clue.bytes) || !part_fits(name, spelling->words))
        return FITS_NOT;
    QualifiedName parts = qualified_parse(name);
    Fit fit = fit_scopes(&spelling->parts, &parts);
    if (fit == FITS_NOT && qualified_unwrap(&parts))
        fit = fit_scopes(&spelling->parts, &parts);
    return fit;
}

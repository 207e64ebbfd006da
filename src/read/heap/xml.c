#include "xml.h"

enum { LONGEST_ENTITY = 10, LAST_CHARACTER = 0x10ffff };

static bool take_if(Tokens *in, char wanted)
{
    const bool is_there = tokens_peek(in) == wanted;
    if (is_there)
        tokens_advance(in);
    return is_there;
}

// Passes what comes before the mark, of three bytes at most, and the mark.
static void pass_through(Tokens *in, const char *mark, bool keeps_text)
{
    char last[3] = {0};
    while (!in->problem && !text_ends_with((Text){last, sizeof last}, mark)) {
        memmove(last, last + 1, sizeof last - 1);
        last[sizeof last - 1] = tokens_take(in);
        if (keeps_text)
            tokens_add_byte(in, (unsigned char)last[sizeof last - 1]);
    }
    if (keeps_text && !in->problem)
        in->text.length -= strlen(mark);
}

// After "<!": a comment or CDATA. Anything else belongs to a DTD.
static void pass_section(Tokens *in, bool keeps_text)
{
    const bool is_comment = take_if(in, '-');
    for (const char *rest = is_comment ? "-" : "[CDATA["; *rest; rest++)
        if (tokens_take(in) != *rest)
            tokens_reject(in, "its XML has a DTD, which Valgrind does not write");
    pass_through(in, is_comment ? "-->" : "]]>", keeps_text && !is_comment);
}

// "#60" or "#x3c". Valgrind writes none, but a program that has rewritten the file may.
static bool parse_character(Text name, uint64_t *code)
{
    if (!text_take_prefix(&name, "#x"))
        return text_take_prefix(&name, "#") && text_to_decimal(name, code);
    *code = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (hex_digit_value(name.bytes[i]) < 0)
            return false;
        *code = *code << 4 | (uint64_t)hex_digit_value(name.bytes[i]);
    }
    return name.length > 0;
}

// After the "&".
static void add_entity(Tokens *in)
{
    static const char *const NAMES[] = {"lt", "gt", "amp", "quot", "apos"};
    char bytes[LONGEST_ENTITY];
    Text name = {bytes, 0};
    while (!in->problem && name.length < sizeof bytes && tokens_peek(in) != ';')
        bytes[name.length++] = tokens_take(in);
    uint64_t code = UINT64_MAX;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (text_is(name, NAMES[i]))
            code = (uint64_t) "<>&\"'"[i];
    if (take_if(in, ';') && (code != UINT64_MAX || parse_character(name, &code)) &&
        code <= LAST_CHARACTER)
        tokens_add_character(in, (uint32_t)code);
    else
        tokens_reject(in, "its XML has an unknown entity");
}

// Goes on to the next tag, and past its "<". False at the end of the input.
static bool find_tag(Tokens *in, bool keeps_text)
{
    while (tokens_peek(in) != TOKENS_END) {
        const char c = tokens_take(in);
        if (c == '<' && take_if(in, '!'))
            pass_section(in, keeps_text);
        else if (c == '<' && take_if(in, '?'))
            pass_through(in, "?>", false);
        else if (c == '<')
            return true;
        else if (keeps_text && c == '&')
            add_entity(in);
        else if (keeps_text)
            tokens_add_byte(in, (unsigned char)c);
    }
    return false;
}

// The protocol has no attributes. Returns whether the tag ends in "/>".
static bool take_tag(Tokens *in, char name[MAX_XML_NAME + 1])
{
    size_t length = 0;
    for (int c; (c = tokens_peek(in)) > ' ' && c != '>' && c != '/' && length < MAX_XML_NAME;)
        name[length++] = tokens_take(in);
    name[length] = '\0';
    while (take_if(in, ' '))
        continue;
    const bool is_empty = take_if(in, '/');
    if (tokens_take(in) != '>' || length == 0)
        tokens_reject(in, "its XML has a tag that is not of Valgrind's protocol");
    return is_empty;
}

static void close_element(Xml *xml)
{
    char name[MAX_XML_NAME + 1];
    take_tag(&xml->in, name);
    if (xml->depth > 0 && string_equal(name, xml->open[xml->depth - 1]))
        xml->depth--;
    else
        tokens_reject(&xml->in,
                      arena_printf(&xml->in.loader->arena,
                                   "its XML has </%s> out of place (if processes wrote over each "
                                   "other, put %%p in --xml-file)",
                                   name));
}

// Returns whether the next tag opens an element.
static bool take_next_tag(Xml *xml, bool keeps_text)
{
    Tokens *in = &xml->in;
    if (xml->is_empty) {
        xml->is_empty = false;
        xml->depth--;
    } else if (!find_tag(in, keeps_text)) {
        if (xml->depth > 0)
            tokens_reject(in, in->cut_off);
    } else if (take_if(in, '/')) {
        close_element(xml);
    } else if (xml->depth == MAX_XML_NESTING) {
        tokens_reject_over_limit(in, "its XML nests deeper", MAX_XML_NESTING, "levels");
    } else {
        xml->is_empty = take_tag(in, xml->open[xml->depth++]);
        return !in->problem;
    }
    return false;
}

bool xml_next_child(Xml *xml, Text *name)
{
    if (!take_next_tag(xml, false))
        return false;
    *name = text_of(xml->open[xml->depth - 1]);
    return true;
}

Text xml_text(Xml *xml)
{
    xml->in.text.length = 0;
    if (take_next_tag(xml, true))
        tokens_reject(&xml->in, "its XML has an element where text belongs");
    return text_trim(buffer_text(&xml->in.text));
}

void xml_skip(Xml *xml)
{
    for (const unsigned depth = xml->depth; xml->depth >= depth && !xml->in.problem;)
        take_next_tag(xml, false);
}

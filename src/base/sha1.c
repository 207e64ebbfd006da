// As FIPS 180-4 defines it.
#include "callsift/base/sha1.h"

#include "callsift/base/number.h"

enum { BLOCK_BYTES = 64, LENGTH_BYTES = 8, ROUNDS = 80, WORDS = 5 };

typedef struct {
    uint32_t words[WORDS];
    uint8_t block[BLOCK_BYTES];
    uint64_t length;
} Digest;

static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

static uint32_t mix(unsigned round, uint32_t b, uint32_t c, uint32_t d)
{
    if (round < 20)
        return ((b & c) | (~b & d)) + 0x5a827999U;
    if (round < 40)
        return (b ^ c ^ d) + 0x6ed9eba1U;
    return round < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdcU : (b ^ c ^ d) + 0xca62c1d6U;
}

static void digest_block(Digest *digest)
{
    uint32_t schedule[ROUNDS] = {0};
    for (unsigned i = 0; i < BLOCK_BYTES; i++)
        schedule[i / 4] = schedule[i / 4] << 8 | digest->block[i];
    for (unsigned i = BLOCK_BYTES / 4; i < ROUNDS; i++)
        schedule[i] =
            rotate(schedule[i - 3] ^ schedule[i - 8] ^ schedule[i - 14] ^ schedule[i - 16], 1);
    uint32_t *words = digest->words;
    uint32_t a = words[0], b = words[1], c = words[2], d = words[3], e = words[4];
    for (unsigned round = 0; round < ROUNDS; round++) {
        const uint32_t next = rotate(a, 5) + mix(round, b, c, d) + e + schedule[round];
        e = d, d = c, c = rotate(b, 30), b = a, a = next;
    }
    words[0] += a, words[1] += b, words[2] += c, words[3] += d, words[4] += e;
}

static void digest_byte(Digest *digest, uint8_t byte)
{
    digest->block[digest->length++ % BLOCK_BYTES] = byte;
    if (digest->length % BLOCK_BYTES == 0)
        digest_block(digest);
}

static void digest_text(Digest *digest, Text text)
{
    for (size_t i = 0; i < text.length; i++)
        digest_byte(digest, (uint8_t)text.bytes[i]);
}

Sha1 sha1_of_blob(Text bytes)
{
    Digest digest = {{0x67452301U, 0xefcdab89U, 0x98badcfeU, 0x10325476U, 0xc3d2e1f0U}};
    digest_text(&digest, text_of("blob "));
    digest_text(&digest, text_of(number_unsigned(bytes.length).text));
    digest_byte(&digest, 0);
    digest_text(&digest, bytes);
    const uint64_t bits = 8 * digest.length;
    digest_byte(&digest, 0x80);
    while (digest.length % BLOCK_BYTES != BLOCK_BYTES - LENGTH_BYTES)
        digest_byte(&digest, 0);
    for (unsigned i = LENGTH_BYTES; i-- > 0;)
        digest_byte(&digest, (uint8_t)(bits >> 8 * i));
    Sha1 hash = {""};
    for (unsigned i = 0; i < SHA1_DIGITS; i++)
        hash.hex[i] = "0123456789abcdef"[digest.words[i / 8] >> (28 - i % 8 * 4) & 15];
    return hash;
}

bool sha1_parse(Text text, Sha1 *hash)
{
    *hash = (Sha1){""};
    memcpy(hash->hex, text.bytes, MIN(text.length, (size_t)SHA1_DIGITS));
    return text.length == SHA1_DIGITS && strspn(hash->hex, "0123456789abcdef") == SHA1_DIGITS;
}

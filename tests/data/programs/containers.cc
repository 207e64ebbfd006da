// Templates, lambdas and code inlined from many headers.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace
{
__attribute__((noinline)) std::vector<std::string> make_words(unsigned count)
{
    std::vector<std::string> words;
    for (unsigned i = 0; i < count; i++)
        words.push_back("word number " + std::to_string(i * 7919 % 257));
    return words;
}
} // namespace

int main()
{
    std::vector<std::string> words = make_words(2000);
    std::sort(words.begin(), words.end(), [](const auto &a, const auto &b) { return a > b; });
    std::map<std::string, int> counts;
    for (const std::string &word : words)
        counts[word]++;
    std::printf("%zu\n", counts.size());
}

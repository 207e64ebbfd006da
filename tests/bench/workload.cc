// What the compiler compiles in the benchmark: small, but it instantiates a lot.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

int main(int argc, char **argv)
{
    std::vector<std::string> words(argv, argv + argc);
    std::sort(words.begin(), words.end());
    std::map<std::string, int> counts;
    for (const std::string &word : words)
        counts[word]++;
    return static_cast<int>(counts.size());
}

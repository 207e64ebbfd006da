// Spends its time in inlined templates of the standard library. Tests find lines by their text.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>
namespace shop
{
struct Order {
    std::string name;
    int amount;
    std::vector<int> items;
};
static inline int weigh(const Order &o)
{
    int w = 0;
    for (int i : o.items)
        w += i % 7;
    return w;
}
__attribute__((noinline)) std::vector<Order> make(int n)
{
    std::vector<Order> all;
    for (int i = 0; i < n; i++)
        all.push_back({"customer number " + std::to_string(i * 7919 % n), i % 97,
                       std::vector<int>(i % 40, i)});
    return all;
}
__attribute__((noinline)) int rank(std::vector<Order> &all, const std::vector<int> &vip)
{
    int found = 0;
    std::sort(all.begin(), all.end(),
              [](const Order &a, const Order &b) { return a.name < b.name; });
    for (const Order &o : all) {
        if (std::find(vip.begin(), vip.end(), o.amount * 5) != vip.end())
            found += weigh(o);
    }
    std::map<std::string, int> sums;
    for (Order o : all)
        sums[o.name] += o.amount;
    return found + sums.size();
}
} // namespace shop
int main()
{
    auto all = shop::make(3000);
    std::vector<int> vip(900);
    for (int i = 0; i < 900; i++)
        vip[i] = 900 - i;
    std::printf("%d\n", shop::rank(all, vip));
}

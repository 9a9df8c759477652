#include <cmath>
#include <foldwise/foldwise.hpp>
#include <numbers>

// With r = exp(b), the likelihood r / (2 r + 1) * 1 / (r + 1) is greatest at r = 1 / sqrt(2).
int main() try {
  const auto table = foldwise::parse_table("time,event,x\n1,1,1\n2,1,0\n3,1,1\n");
  const auto model = foldwise::Cox{}.fit(foldwise::survival_data(table, {.time = "time", .event = "event"}));
  return std::abs(model.coefficients()[0] + std::numbers::ln2 / 2) < 1e-9 ? 0 : 1;
} catch (...) {
  return 2;
}

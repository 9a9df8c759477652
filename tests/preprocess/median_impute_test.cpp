#include "support/simulate.hpp"

TEST_CASE("missing values get the training median or the commonest level") {
  const auto data = fw::survival_data(
      fw::parse_table(
          "t,e,odd,even,stage,none\n1,1,1,1,b,\n2,1,9,2,c,\n3,1,2,4,c,\n4,1,,90,a,\n5,1,,,,\n6,0,500,500,a,7\n"),
      {.time = "t", .event = "e"});
  const auto step = fw::MedianImpute{}.fit(data.subset({0, 1, 2, 3, 4}));
  CHECK(gap(step.apply(data.predictors().subset({4, 5})).matrix(), MatrixXd{{2, 3, 0, 1, 0}, {500, 500, 0, 0, 7}}) ==
        0);
}

TEST_CASE("a weighted median is that of repeated rows") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const auto data = simulate({.rows = 15, .weights = true, .seed = seed});
    CHECK(fw::MedianImpute{}.fit(data).fill == fw::MedianImpute{}.fit(repeat_by_weight(data)).fill);
  }
}

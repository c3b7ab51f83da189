#include "fastgmm/detail/moves/runner.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/search.hpp"

namespace runner_test {

using namespace fastgmm;
using detail::Verdict;
using support::round_blob;
using Move = detail::Move<double, support::any_dim>;
using Proposal = detail::Proposal<support::any_dim>;

/// Offers to shift each component along x, without any EM, and keeps the gains.
class Shift final : public Move {
 public:
  std::vector<double> gains;
  std::vector<Verdict> verdicts;
  int forced = 0;

  explicit Shift(double distance) : distance_(distance) {}

  void select(const support::Population& population,
              detail::Proposals<support::any_dim>& proposals) override {
    for (int k = 0; k < population.size(); ++k) proposals.add(k);
  }
  void propose(detail::ProposalScorer<double, support::any_dim>& scorer) const override {
    scorer.measure_current(detail::no_em);
    scorer.candidate() = scorer.current();
    scorer.candidate()[0].mean(0) += distance_;
    scorer.offer(detail::no_em);
  }
  void record(const Proposal& proposal, support::Population& /*population*/) override {
    gains.push_back(proposal.gain());
    verdicts.push_back(proposal.verdict);
  }
  int forced_count() const override { return forced; }

 private:
  double distance_;
};

/// The first component lies right, the second 1 too low, and the third 2 too low.
struct Misplaced : support::Search {
  Misplaced()
      : Search(support::points_from({round_blob(0.4, 0), round_blob(0.3, 31), round_blob(0.3, 62)},
                                    3000),
               {round_blob(0.4, 0), round_blob(0.3, 30), round_blob(0.3, 60)}, 0) {}

  double x(int k) const { return population.gaussians[k].mean(0); }
};

TEST_CASE("The changes that gain are made, and their scores add up to the true gain", "[moves]") {
  Misplaced search;
  const double before = search.log_likelihood();
  Shift shift(1);
  CHECK(search.run(shift).moves == 2);
  CHECK(search.x(0) == 0);
  CHECK(search.x(1) == 31);
  CHECK(search.x(2) == 61);
  REQUIRE(shift.gains.size() == 3);
  CHECK(shift.verdicts == std::vector{Verdict::accepted, Verdict::accepted, Verdict::rejected});
  CHECK(std::is_sorted(shift.gains.rbegin(), shift.gains.rend()));
  CHECK(shift.gains[0] + shift.gains[1] == Approx(search.log_likelihood() - before));
}

TEST_CASE("A forced change is made at the least loss", "[moves]") {
  Misplaced search;
  Shift shift(-1);
  CHECK_FALSE(search.run(shift));
  shift.forced = 1;
  CHECK(search.run(shift).moves == 1);
  CHECK(search.x(0) == -1);
}

}  // namespace runner_test

// The fewest sets that between them hold everything.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <vector>

namespace aicr {

// The indexes of the fewest `sets` whose union is that of all; of equal sets, the first. Past a bound on its work it
// gives the smallest cover found so far.
std::vector<std::size_t> smallest_cover(const std::vector<boost::dynamic_bitset<>>& sets);

}  // namespace aicr

#include "simulators/sandbox/pod_network.h"
#include "tests/fuzz/targets.h"

namespace aicr::test {
namespace {

const FuzzTarget dns_target("dns", [](std::string_view input) {
  sandbox::dns_reply(input, [](const std::string& name) {
    return name.size() % 2 == 0 ? std::optional<std::string>("127.0.0.1") : std::nullopt;
  });
});

}  // namespace
}  // namespace aicr::test

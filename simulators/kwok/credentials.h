// The secrets of one simulated cluster, made afresh for each.
#pragma once

#include <string>

namespace aicr::kwok {

// In PEM.
struct KeyPair {
  std::string certificate;
  std::string private_key;
};

// One P-256 key, which serves for TLS and for signing service account tokens.
KeyPair self_signed_for_loopback();
std::string random_token();

}  // namespace aicr::kwok

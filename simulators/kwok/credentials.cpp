#include "simulators/kwok/credentials.h"

#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <memory>

#include "harness/kube/cluster/api.h"
#include "harness/support/base/hash.h"

namespace aicr::kwok {
namespace {

constexpr long day = 24L * 60 * 60;

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void require(bool succeeded) {
  if (!succeeded) cluster::cluster_fault("OpenSSL cannot make its keys");
}

template <typename Write>
std::string to_pem(const Write& write) {
  const Owned<BIO> buffer(BIO_new(BIO_s_mem()), BIO_free_all);
  require(write(buffer.get()) == 1);
  BUF_MEM* memory = nullptr;
  BIO_get_mem_ptr(buffer.get(), &memory);
  return {memory->data, memory->length};
}

}  // namespace

KeyPair self_signed_for(const Strings& hosts) {
  std::string names = "IP:127.0.0.1";
  for (const std::string& host : hosts) names += (std::ranges::any_of(host, is_letter) ? ",DNS:" : ",IP:") + host;
  const Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const Owned<X509> owned(X509_new(), X509_free);
  X509* certificate = owned.get();
  require(key && owned);
  X509_set_version(certificate, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -day);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 30 * day);
  X509_NAME* name = X509_get_subject_name(certificate);
  X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, reinterpret_cast<const unsigned char*>("127.0.0.1"), -1, -1, 0);
  X509_set_issuer_name(certificate, name);
  X509_set_pubkey(certificate, key.get());
  for (const auto& [id, value] :
       {std::pair(NID_subject_alt_name, names.c_str()), std::pair(NID_basic_constraints, "critical,CA:TRUE")}) {
    const Owned<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, nullptr, id, value), X509_EXTENSION_free);
    require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
  }
  require(X509_sign(certificate, key.get(), EVP_sha256()) > 0);
  return {to_pem([&](BIO* out) { return PEM_write_bio_X509(out, certificate); }), to_pem([&](BIO* out) {
            return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
          })};
}

std::string random_token() {
  std::array<unsigned char, 32> bytes{};
  require(RAND_bytes(bytes.data(), bytes.size()) == 1);
  return sha256_hex(std::string(bytes.begin(), bytes.end()));
}

}  // namespace aicr::kwok

// Who supplies what on a cluster: the provider or a component. Whatever is needed must have one supplier. Pure.
#pragma once

#include "simulators/kwok/bring_up.h"

namespace aicr::kwok {

// Gives the GPU nodes what their provider runs by default, unless the recipe brings its own. Its user must then switch
// the provider's off, and the recipe must say so.
void add_default_software(Stack& stack, const std::vector<operators::Supply>& supplies, const tree::Catalog& catalog);

// A thing is software for nodes, such as "driver", or else "Scheduler NAME", "CSIDriver NAME", or any other object that
// has no namespace, as "Kind name".
class Suppliers {
 public:
  Suppliers(const Stack& stack, const SettledCluster& settled);

  bool supply(const std::string& thing) const;
  // Whether they were placed is judged with every other workload.
  bool runs_pods(const std::string& component) const;
  // The schedulers that pods name and nothing runs, and all that has two suppliers.
  kube::ObjectFindings problems() const;

 private:
  struct Supplier {
    std::string component;
    std::string object;  // The id of what supplies it.
    Strings nodes{};     // Those on which it does, for software.
  };

  void add_software();
  void add_object(const Value& document, const std::string& component);
  bool is_providers(const std::string& thing) const;
  void add_unsupplied(const Value& document, const std::string& component, kube::ObjectFindings& problems) const;
  void add_doubled(const std::string& thing, const std::vector<Supplier>& suppliers,
                   kube::ObjectFindings& problems) const;

  const Stack& stack_;
  const SettledCluster& settled_;
  std::map<std::string, std::vector<Supplier>> suppliers_;  // Without the provider.
};

}  // namespace aicr::kwok

# Helm values that do nothing while a switch of their chart is off. A change to one does not reach such a recipe.
#
#   paths      dotted paths; each covers all that lies below it
#   except     paths among those that the chart or its operator reads whatever the switch says
#   when       an expression over `values`, which must hold on both sides of the change
#   says       completes "no effect in 35 named recipes, which ..."
#
# A value that is not listed counts everywhere, so a missing row costs a needless run and never a missed one.
gpu-operator:
  - paths: [driver, gdrcopy.version, gdrcopy.image, gdrcopy.repository, gds.version, gds.image, gds.repository]
    except: [driver.rdma, driver.nvidiaDriverCRD]
    when: values.driver.enabled == false
    says: install no driver
  - paths: [gdrcopy]
    when: values.gdrcopy.enabled == false
    says: install no GDRCopy
  - paths: [gds]
    when: values.gds.enabled == false
    says: install no GPUDirect Storage driver
  - paths: [toolkit]
    except: [toolkit.installDir]
    when: values.toolkit.enabled == false
    says: install no container toolkit
  - paths: [devicePlugin]
    except: [devicePlugin.config, devicePlugin.mps]
    when: values.devicePlugin.enabled == false
    says: run no device plugin
  - paths: [dcgm]
    when: values.dcgm.enabled == false
    says: run no DCGM host engine
  - paths: [dcgmExporter]
    when: values.dcgmExporter.enabled == false
    says: run no DCGM exporter
  - paths: [gfd]
    when: values.gfd.enabled == false
    says: run no GPU feature discovery
  - paths: [migManager]
    when: values.migManager.enabled == false
    says: run no MIG manager
  - paths: [node-feature-discovery]
    when: values.nfd.enabled == false
    says: leave out the operator's own NFD
network-operator:
  - paths: [node-feature-discovery]
    when: values.nfd.enabled == false
    says: leave out the operator's own NFD
  - paths: [sriov-network-operator]
    when: values.sriovNetworkOperator.enabled == false
    says: leave out the SR-IOV operator
kube-prometheus-stack:
  - paths: [grafana]
    except: [grafana.forceDeployDashboards, grafana.forceDeployDatasources, grafana.sidecar]
    when: values.grafana.enabled == false
    says: run no Grafana
  - paths: [alertmanager.alertmanagerSpec, alertmanager.config]
    when: values.alertmanager.enabled == false
    says: run no Alertmanager

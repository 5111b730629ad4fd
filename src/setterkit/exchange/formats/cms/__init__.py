"""CMS: the Italian format of tasks, which its loader `italy_yaml` reads."""

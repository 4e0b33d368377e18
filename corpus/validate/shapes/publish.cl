kernel void publish(global int *data, global atomic_int *flag) {
  data[0] = 1;
  __opencl_atomic_store(flag, 1, memory_order_release, memory_scope_device);
}

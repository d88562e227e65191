CUDA_OBJECTS += $(BUILD)/cuda/with.o

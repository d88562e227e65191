# The kernels are compiled once for each instruction set that the compiler knows, and the program
# picks one as it starts.

FAMILIES_x86_64 = AVX2 AVX512
FAMILIES_aarch64 = SVE
ISAS_AVX2 = avx2 avx2_gather
ISAS_AVX512 = avx512 avx512_gather
ISAS_SVE = sve256 sve512

ISA_FLAGS_baseline = -DVECTOR_DOUBLES=2
ISA_FLAGS_avx2 = -mavx2 -mfma -DVECTOR_DOUBLES=4
ISA_FLAGS_avx2_gather = $(ISA_FLAGS_avx2) -DHARDWARE_GATHER
ISA_FLAGS_avx512 = -mavx512f -mavx512vl -mavx512dq -mavx512bw -mavx2 -mfma -DVECTOR_DOUBLES=8
ISA_FLAGS_avx512_gather = $(ISA_FLAGS_avx512) -DHARDWARE_GATHER
ISA_FLAGS_sve256 = -march=armv8.2-a+sve -msve-vector-bits=256 -DVECTOR_DOUBLES=4 -DHARDWARE_GATHER
ISA_FLAGS_sve512 = -march=armv8.2-a+sve -msve-vector-bits=512 -DVECTOR_DOUBLES=8 -DHARDWARE_GATHER
isa_flags = -DISA=$1 $(ISA_FLAGS_$1)

TRIAL_AVX2 = return __builtin_cpu_supports("avx2")
TRIAL_AVX512 = return __builtin_cpu_supports("avx512bw")
TRIAL_SVE = typedef svfloat64_t Sized __attribute__((arm_sve_vector_bits(256))); \
    return sizeof(Sized) == PR_SVE_GET_VL
HEADERS_SVE = arm_sve.h sys/prctl.h
knows = $(call succeeds,$(call compiling,$(HEADERS_$1),$(TRIAL_$1), \
    $(LANGUAGE_FLAGS) $(ISA_FLAGS_$(firstword $(ISAS_$1)))))

FAMILIES := $(foreach family,$(FAMILIES_$(TARGET_CPU)),$(if $(call knows,$(family)),$(family)))
ISAS := baseline $(foreach family,$(FAMILIES),$(ISAS_$(family)))
FEATURE_FLAGS += $(FAMILIES:%=-DWITH_%)

// The library that training/kernels.py builds.
#include "backward.h"
#include "forward.h"
#include "gradients.h"

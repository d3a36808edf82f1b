package dev.halocline.gpu;

import dev.halocline.config.DeviceChoice;
import org.junit.jupiter.api.Nested;

class CpuContractTest {
    @Nested
    class Allocating extends MemoryContract {
        @Override
        DeviceChoice choice() {
            return DeviceChoice.CPU;
        }
    }

    @Nested
    class Ordering extends EventContract {
        @Override
        DeviceChoice choice() {
            return DeviceChoice.CPU;
        }
    }

    @Nested
    class Copying extends TableContract {
        @Override
        DeviceChoice choice() {
            return DeviceChoice.CPU;
        }
    }
}

package dev.halocline;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.halocline.mesh.Grid;
import dev.halocline.mesh.RefusedException;
import dev.halocline.testing.HardGeometry;
import dev.halocline.testing.Mode;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class GeometryTest {
    static Stream<Arguments> rows() {
        return Stream.of(Mode.values())
                .flatMap(mode -> Stream.of(HardGeometry.values()).map(row -> Arguments.of(row, mode)));
    }

    @ParameterizedTest
    @MethodSource("rows")
    void ghostsHoldTheirOwnersCellsAndNothingElseChanges(HardGeometry row, Mode mode) {
        row.geometry().check(mode::apply);
    }

    @ParameterizedTest
    @EnumSource
    void morePartsThanCellsAreRefusedNamingTheAxis(Mode mode) {
        Domain.Builder builder = mode.domain(Grid.of(8, 6)).divide(2, 7);
        assertThatThrownBy(builder::open)
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("cuts y into 7 parts", "6 cells in y");
    }
}

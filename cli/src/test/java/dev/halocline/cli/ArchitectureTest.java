package dev.halocline.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final List<String> MODULES =
            List.of("mesh", "npy", "config", "gpu", "metrics", "transport", "actors", "examples", "cli");
    private static final Set<String> PUBLIC_PACKAGES = Set.of("dev.halocline", "dev.halocline.mesh");

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
            .importPackages("dev.halocline");

    private static int module(JavaClass type) {
        String[] names = type.getPackageName().split("\\.", -1);
        return MODULES.indexOf(names.length == 2 ? "actors" : names[2]);
    }

    @Test
    void aModuleUsesOnlyThoseBeforeIt() {
        assertThat(PRODUCT).hasSizeGreaterThan(100).allSatisfy(type -> {
            assertThat(module(type)).as("the module of %s", type).isNotNegative();
            assertThat(type.getDirectDependenciesFromSelf())
                    .noneMatch(use -> use.getTargetClass().getPackageName().startsWith("dev.halocline")
                            && module(use.getTargetClass()) > module(type));
        });
    }

    @ParameterizedTest
    @CsvSource({"akka..,actors", "scala..,actors", "jcuda..,gpu.cuda", "picocli..,cli"})
    void eachLibraryIsSeenByOneModule(String library, String module) {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.halocline." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(PRODUCT);
    }

    /** MPI is reached by name at run time, and only through this interface. */
    @Test
    void mpiIsCalledByTheTransportAlone() {
        JavaClass binding = PRODUCT.get("dev.halocline.transport.mpi.Binding");
        assertThat(binding.getDirectDependenciesToSelf())
                .isNotEmpty()
                .allMatch(use -> MODULES.get(module(use.getOriginClass())).equals("transport"));
    }

    @Test
    void thePublicApiShowsNothingInternalAndOfOtherLibrariesOnlyTheMeterRegistry() {
        List<JavaClass> shown = PRODUCT.stream()
                .filter(type -> PUBLIC_PACKAGES.contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(member -> member.getAllInvolvedRawTypes().stream())
                .filter(type -> !type.isPrimitive()
                        && !type.getPackageName().startsWith("java.")
                        && !PUBLIC_PACKAGES.contains(type.getPackageName()))
                .distinct()
                .toList();
        assertThat(shown).extracting(JavaClass::getSimpleName).containsExactly("MeterRegistry");
    }

    @Test
    void theCyclesOfRunReachTheirFieldsThroughThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("dev.halocline.cli.run")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.halocline.actors..", "dev.halocline.gpu..", "dev.halocline.mesh.plan..")
                .check(PRODUCT);
    }

    @Test
    void theExamplesUseThePublicApiAlone() {
        assertThat(PRODUCT.stream()
                        .filter(type -> type.getPackageName().startsWith("dev.halocline.examples"))
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(use -> use.getTargetClass().getPackageName())
                        .filter(name -> name.startsWith("dev.halocline") && !name.startsWith("dev.halocline.examples")))
                .hasSameElementsAs(PUBLIC_PACKAGES);
    }

    @Test
    void scalaTestIsNotOnTheClassPath() {
        assertThatThrownBy(() -> Class.forName("org.scalatest.Suite")).isInstanceOf(ClassNotFoundException.class);
    }
}

package io.garblekit.testing;

import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.garblekit.channel.Step;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.converter.ConvertWith;
import org.junit.jupiter.params.converter.TypedArgumentConverter;

/** The steps that the library declares, for tests that cannot see a constant in another package. */
public final class DeclaredSteps {
    public static final List<Step> ALL = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages("io.garblekit").stream()
                    .flatMap(type -> type.getFields().stream())
                    .filter(field -> field.getRawType().isEquivalentTo(Step.class)
                            && field.getModifiers().contains(JavaModifier.STATIC))
                    .map(field -> valueOf(field.reflect()))
                    .toList();

    /** On a test's parameter, turns an id into its step. */
    @Retention(RetentionPolicy.RUNTIME)
    @ConvertWith(Converter.class)
    public @interface ById {}

    static final class Converter extends TypedArgumentConverter<String, Step> {
        Converter() {
            super(String.class, Step.class);
        }

        @Override
        protected Step convert(String id) {
            return step(id);
        }
    }

    private DeclaredSteps() {}

    /** Fails unless a constant has this id, so that a script cannot wait for a message that never comes. */
    public static Step step(String id) {
        return ALL.stream()
                .flatMap(step -> Stream.of(step, step.commitment(), step.opening()))
                .filter(step -> step.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private static Step valueOf(Field constant) {
        constant.setAccessible(true);
        return (Step) Outcome.of(() -> constant.get(null)).get();
    }
}

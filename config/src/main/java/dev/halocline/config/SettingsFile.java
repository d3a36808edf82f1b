package dev.halocline.config;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigValue;
import dev.halocline.mesh.RefusedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Picks our settings out of a HOCON or JSON file. */
final class SettingsFile {
    private static final String SYNTAX_REMEDY =
            "Write each setting as key = value, and close every brace and quote. Write sizes as 10x20x30, and put a value that has a comma, a colon or another sign in double quotes.";

    private SettingsFile() {}

    /** The settings in the order of their lines. */
    static List<Setting> read(Path file) {
        List<Setting> settings = new ArrayList<>();
        try {
            // What other programs' keys substitute may be defined only when those programs read the file.
            ConfigObject root = HoconFile.parse(file)
                    .resolve(ConfigResolveOptions.defaults().setAllowUnresolved(true))
                    .root();
            collect("", ours(root).toConfig().resolve().root(), settings);
        } catch (ConfigException e) {
            throw unreadable(file, e);
        }
        if (settings.isEmpty()) {
            throw new RefusedException(file + " holds no settings. Add one, such as grid = 64x64x64.");
        }
        return settings;
    }

    /** The whole file, or only its wrapper if it has one. */
    private static ConfigObject ours(ConfigObject root) {
        if (root.keySet().stream().noneMatch(SettingsFile::isWrapped)) {
            return root;
        }
        ConfigObject ours = root;
        for (Map.Entry<String, ConfigValue> entry : root.entrySet()) {
            String name = entry.getKey();
            if (KeyNames.find(name).isPresent()) {
                throw new RefusedException("%s in %s, is outside the braces of %s { }. Move it inside."
                        .formatted(name, HoconFile.place(entry.getValue().origin()), KeyNames.NAMESPACE));
            }
            if (!isWrapped(name)) {
                ours = ours.withoutKey(name);
            }
        }
        return ours;
    }

    private static boolean isWrapped(String path) {
        return (path.toLowerCase(Locale.ROOT) + ".").startsWith(KeyNames.NAMESPACE + ".");
    }

    private static void collect(String path, ConfigValue value, List<Setting> settings) {
        String name = isWrapped(path) ? path.replaceFirst("^[^.]*\\.?", "") : path;
        if (value instanceof ConfigObject object && (name.isEmpty() || !object.isEmpty())) {
            object.entrySet().stream()
                    .sorted(Comparator.comparingInt(
                            entry -> entry.getValue().origin().lineNumber()))
                    .forEach(entry ->
                            collect(path + (path.isEmpty() ? "" : ".") + entry.getKey(), entry.getValue(), settings));
        } else {
            settings.add(Setting.ofFile(name.isEmpty() ? path : name, text(value), HoconFile.place(value.origin())));
        }
    }

    private static String text(ConfigValue value) {
        return switch (value.valueType()) {
            case NULL, OBJECT -> "";
            case LIST ->
                ((ConfigList) value).stream().map(SettingsFile::text).collect(Collectors.joining(", ", "[", "]"));
            // Unlike unwrapped(), this keeps a number as it was typed, so that 1.000 does not become 1.
            case NUMBER, BOOLEAN, STRING -> value.atKey("value").getString("value");
        };
    }

    private static RefusedException unreadable(Path file, ConfigException e) {
        ConfigOrigin origin = e.origin();
        String cause = Objects.requireNonNull(e.getMessage());
        if (origin != null) {
            cause = cause.replace(origin.description() + ": ", "");
        }
        // The library's own advice, in brackets, is about formats that are not read here.
        cause = Setting.shown(cause.replaceFirst("(?s) \\((if you|Reserved character).*", ""));
        String remedy = e instanceof ConfigException.UnresolvedSubstitution
                ? "Define it, or write the value out."
                : SYNTAX_REMEDY;
        return new RefusedException(
                "%s: %s. %s".formatted(origin == null ? file : HoconFile.place(origin), cause, remedy), e);
    }
}

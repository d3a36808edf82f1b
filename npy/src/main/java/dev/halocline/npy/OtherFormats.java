package dev.halocline.npy;

/** Advice for the files that users most often give in place of a {@code .npy}. */
final class OtherFormats {
    private OtherFormats() {}

    /** What a file is and what to do about it, from its first bytes, one to a character. */
    static String advice(String start) {
        if (start.isEmpty()) {
            return "is empty. Save the array again with numpy.save.";
        }
        if (start.startsWith("PK\3\4") || start.startsWith("PK\5\6")) {
            return "is a .npz or zip archive, not a .npy file."
                    + " Take one array out: numpy.save('new.npy', numpy.load(FILE)[NAME]).";
        }
        if (start.startsWith("\u001f\u008b")) {
            return "is compressed with gzip. Unpack it with gunzip first.";
        }
        if (start.matches("(?s)\\x80[\\x02-\\x05].*")) {
            return "is a Python pickle, not a .npy file. Load it in Python, and save the array with numpy.save.";
        }
        if (start.startsWith("version https://git-lfs")) {
            return "is a Git LFS pointer, not the array itself. Fetch the array with git lfs pull.";
        }
        if (start.chars().allMatch(c -> c >= ' ' || Character.isWhitespace(c))) {
            return "is text, not a .npy file."
                    + " Convert it: numpy.save('new.npy', numpy.loadtxt(FILE)), with delimiter=',' for CSV.";
        }
        return "is not a .npy file. Save the array with numpy.save; tofile leaves out the type and the shape.";
    }
}

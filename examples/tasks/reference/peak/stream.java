public class peak {
    static int peak(int[] heights) {
        return java.util.Arrays.stream(heights).max().getAsInt();
    }
}

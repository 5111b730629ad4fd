import java.util.Scanner;

public class grader {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] heights = new int[in.nextInt()];
        for (int i = 0; i < heights.length; i++) heights[i] = in.nextInt();
        System.out.println(peak.peak(heights));
    }
}
